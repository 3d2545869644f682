#include "drivers/fabric/queues/cq_entry.h"

/* Each format adds members to the one before it. */
#define CONTEXT_MEMBERS(type) MEMBER(type, op_context, C_POINTER)
#define MSG_MEMBERS(type)                                                                          \
    CONTEXT_MEMBERS(type), FLAGS_OF(type, flags, completion_flags), NUMBER_OF(type, len)
#define DATA_MEMBERS(type)                                                                         \
    MSG_MEMBERS(type), MEMBER(type, buf, C_POINTER), MEMBER(type, data, C_HEX)
#define TAGGED_MEMBERS(type) DATA_MEMBERS(type), MEMBER(type, tag, C_HEX)

#define ENTRIES(type, layout_)                                                                     \
    POINTER(cq),                                                                                   \
        ARG(buf, C_STRUCT, TO(type), .layout = &(layout_), .count = "return", .direction = C_OUT), \
        NUMBER(count)
#define SOURCES                                                                                    \
    ARG(src_addr, C_CONSTANT, TO(fi_addr_t), .constants = &unknown_sources, .count = "return",     \
        .direction = C_OUT)
#define WAITING ARG(cond, C_UNSIGNED, TO(size_t)), ARG(timeout, C_SIGNED)
#define POLL(function, ...)                                                                        \
    VARIANT(function, RETURNS_COUNT, PARAMETERS(__VA_ARGS__), .quiet = QUIET_WHEN_EMPTY)
#define WAIT(function, ...) VARIANT(function, RETURNS_COUNT, PARAMETERS(__VA_ARGS__, WAITING))

#define ENTRY_FORMAT(name, type, members)                                                          \
    static const struct c_struct name##_layout = LAYOUT(type, members(type));                      \
    static const struct entry_format name##_format = {                                             \
        .size = sizeof(type),                                                                      \
        .read = POLL(fi_cq_read, ENTRIES(type, name##_layout)),                                    \
        .readfrom = POLL(fi_cq_readfrom, ENTRIES(type, name##_layout), SOURCES),                   \
        .sread = WAIT(fi_cq_sread, ENTRIES(type, name##_layout)),                                  \
        .sreadfrom = WAIT(fi_cq_sreadfrom, ENTRIES(type, name##_layout), SOURCES),                 \
    }

static const struct constant source_list[] = {CONSTANT(FI_, ADDR_NOTAVAIL), {0}};
static const struct constant_set unknown_sources = {"src_addr", source_list};

ENTRY_FORMAT(context, struct fi_cq_entry, CONTEXT_MEMBERS);
ENTRY_FORMAT(msg, struct fi_cq_msg_entry, MSG_MEMBERS);
ENTRY_FORMAT(data, struct fi_cq_data_entry, DATA_MEMBERS);
ENTRY_FORMAT(tagged, struct fi_cq_tagged_entry, TAGGED_MEMBERS);

const struct entry_format *entry_format_of(enum fi_cq_format format)
{
    switch (format) {
    case FI_CQ_FORMAT_TAGGED:
        return &tagged_format;
    case FI_CQ_FORMAT_DATA:
        return &data_format;
    case FI_CQ_FORMAT_MSG:
        return &msg_format;
    default:
        return &context_format;
    }
}

/* A provider with nothing to add may leave the size as it was given. */
static bool has_error_data(const void *entry)
{
    const size_t size = ((const struct fi_cq_err_entry *)entry)->err_data_size;
    return size > 0 && size < CQ_ERROR_DATA_LIMIT;
}

static const struct c_struct error_layout = LAYOUT(
    struct fi_cq_err_entry, TAGGED_MEMBERS(struct fi_cq_err_entry),
    NUMBER_OF(struct fi_cq_err_entry, olen), ENUM_OF(struct fi_cq_err_entry, err, error_numbers),
    MEMBER(struct fi_cq_err_entry, prov_errno, C_SIGNED),
    MEMBER(struct fi_cq_err_entry, err_data, C_BYTES, TO(char), .count = "err_data_size",
           .when = has_error_data),
    NUMBER_OF(struct fi_cq_err_entry, err_data_size));

SIGNATURE(fi_cq_readerr, RETURNS_COUNT,
          PARAMETERS(POINTER(cq),
                     ARG(buf, C_STRUCT, TO(struct fi_cq_err_entry), .layout = &error_layout,
                         .direction = C_OUT),
                     NUMBER(flags)),
          .quiet = QUIET_WHEN_EMPTY);
