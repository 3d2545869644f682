/* What the signatures of the functions that post have in common. */
#ifndef RDMASPEC_FABRIC_TRANSFER_ROWS_H
#define RDMASPEC_FABRIC_TRANSFER_ROWS_H

#include "drivers/fabric/common/rows.h"
#include "drivers/fabric/memory/signatures.h"

#define BUFFER_PARAMETERS(length) POINTER(ep), POINTER(buf), NUMBER(length), POINTER(desc)
#define INJECT_PARAMETERS(length) POINTER(ep), POINTER(buf), NUMBER(length)
#define DESCRIPTORS(name, count_) ARG(name, C_POINTER, TO(void *), .count = #count_)
#define VECTOR_PARAMETERS                                                                          \
    POINTER(ep), ARRAY(iov, struct iovec, iovec_layout, count), DESCRIPTORS(desc, count),          \
        NUMBER(count)

/* A remote address is another process's, so it has no name here. */
#define REMOTE_PARAMETERS(peer) FI_ADDR(peer), HEX(addr), HEX(key)

/* clang-format off */
/* The members that struct fi_msg and its like share, but for the context. */
#define MESSAGE_MEMBERS(type, segment, segment_layout)                                             \
    MEMBER(type, msg_iov, C_STRUCT, TO(segment), .layout = &(segment_layout),                      \
           .count = "iov_count"),                                                                  \
    MEMBER(type, desc, C_POINTER, TO(void *), .count = "iov_count"),                               \
    NUMBER_OF(type, iov_count),                                                                    \
    ENUM_OF(type, addr, special_addresses),                                                        \
    MEMBER(type, data, C_HEX)

#define REMOTE_MEMBERS(type, segment, segment_layout)                                              \
    MEMBER(type, rma_iov, C_STRUCT, TO(segment), .layout = &(segment_layout),                      \
           .count = "rma_iov_count"),                                                              \
    NUMBER_OF(type, rma_iov_count)
/* clang-format on */

/*
 * With FI_TRIGGER a message's context is a struct that the provider reads. So each kind of message
 * has a second layout, and each function that takes one a second signature.
 */
extern const struct c_struct trigger_layout;

#define MESSAGE_LAYOUTS(type, ...)                                                                 \
    static const struct c_struct message_layout =                                                  \
        LAYOUT(type, __VA_ARGS__, MEMBER(type, context, C_POINTER));                               \
    static const struct c_struct triggered_message_layout =                                        \
        LAYOUT(type, __VA_ARGS__, MEMBER(type, context, C_POINTER, .layout = &trigger_layout))

/* The rows are those that follow `msg`. */
#define MESSAGE_SIGNATURES(function, type, ...)                                                    \
    STATUS_SIGNATURE(function, POINTER(ep), STRUCT(msg, type, message_layout), __VA_ARGS__);       \
    static const struct signature triggered_##function =                                           \
        VARIANT(function, RETURNS_NEGATIVE_ERRNO,                                                  \
                PARAMETERS(POINTER(ep), STRUCT(msg, type, triggered_message_layout), __VA_ARGS__))
#define MESSAGE_FLAGS FLAGS(flags, operation_flags)

#define POST_MESSAGE(flags, function, ...)                                                         \
    LIBRARY_AS((flags)&FI_TRIGGER ? &triggered_##function : &signature_of_##function, function,    \
               __VA_ARGS__, flags)

#endif
