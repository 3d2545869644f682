/* Short forms of the rows that libfabric's signatures and layouts repeat. */
#ifndef RDMASPEC_FABRIC_COMMON_ROWS_H
#define RDMASPEC_FABRIC_COMMON_ROWS_H

#include "drivers/fabric/common/constants.h"
#include "drivers/sdk/library.h"

#define POINTER(name) ARG(name, C_POINTER)
#define NUMBER(name) ARG(name, C_UNSIGNED)
#define HEX(name) ARG(name, C_HEX)
#define FLAGS(name, set) ARG(name, C_FLAGS, .constants = &(set))
#define ENUM(name, set) ARG(name, C_CONSTANT, .constants = &(set))
#define FI_ADDR(name) ENUM(name, special_addresses)
#define STRUCT(name, type, layout_) ARG(name, C_STRUCT, TO(type), .layout = &(layout_))
#define ARRAY(name, type, layout_, count_)                                                         \
    ARG(name, C_STRUCT, TO(type), .layout = &(layout_), .count = #count_)
#define BYTES(name, count_) ARG(name, C_BYTES, TO(char), .count = #count_)

/* Where the function puts the object that it opens. */
#define OPENED(name) ARG(name, C_POINTER, TO(void *), .direction = C_OUT, NEW_RESOURCE(#name))

#define NUMBER_OF(type, member) MEMBER(type, member, C_UNSIGNED)
#define FLAGS_OF(type, member, set) MEMBER(type, member, C_FLAGS, .constants = &(set))
#define ENUM_OF(type, member, set) MEMBER(type, member, C_CONSTANT, .constants = &(set))

/* Of a function that returns 0 or a negative error, as most do. */
#define STATUS_SIGNATURE(function, ...)                                                            \
    SIGNATURE(function, RETURNS_NEGATIVE_ERRNO, PARAMETERS(__VA_ARGS__))

/* Initialises one of a function's several signatures, for LIBRARY_AS. */
#define VARIANT(function_, ...)                                                                    \
    {                                                                                              \
        .function = #function_, .returns = __VA_ARGS__                                             \
    }

#endif
