/*
 * What a library function takes and gives, so that a call can be reported with typed values. A
 * driver declares each function once, beside the code that calls it (see library.h):
 *
 *     static const struct c_struct sge_layout =
 *         LAYOUT(struct ibv_sge, MEMBER(struct ibv_sge, addr, C_POINTER),
 *                MEMBER(struct ibv_sge, lkey, C_HEX));
 *     static SIGNATURE(ibv_alloc_pd, RETURNS_POINTER, PARAMETERS(ARG(context, C_POINTER)),
 *                      .result = {NEW_RESOURCE("pd")});
 */
#ifndef RDMASPEC_SDK_SIGNATURE_H
#define RDMASPEC_SDK_SIGNATURE_H

#include "drivers/sdk/table.h"

enum c_form {
    C_POINTER, /* or an address as a number. Shown by its name, and with `layout` by its members */
    C_UNSIGNED,
    C_SIGNED,
    C_HEX,
    C_CONSTANT, /* one of `constants` */
    C_FLAGS,    /* any of `constants` */
    C_TEXT,     /* a pointer to text */
    C_CHARS,    /* text in an array */
    C_BYTES,    /* with `count`, the items are shown as one run of bytes */
    C_SOCKADDR,
    C_STRUCT, /* with `layout` */
};

enum c_direction {
    C_IN,
    C_OUT, /* read after a call that succeeded; of a C_POINTER with no TO, only its members are */
    C_IN_OUT,
    C_OUT_ON_FAILURE,
};

/* A parameter, a result, or a member of a struct. */
struct c_value {
    const char *name;
    const struct constant_set *constants;
    const struct c_struct *layout;
    const struct c_struct *written; /* of a C_IN_OUT struct: the part that the call changes */
    size_t offset, size;            /* of a member: see MEMBER */
    size_t pointee;                 /* see TO */
    const char *count; /* with TO, of an array: the sibling that holds its length, or "return" */
    const char *new_handle; /* see NEW_HANDLE */
    /* Whether a member is in use, as in a union. It is given the struct. */
    bool (*when)(const void *owner);
    uint64_t mask; /* of a member: it is in use only if the signature's `mask` has one of these */
    enum c_form form;
    enum c_direction direction; /* of a parameter */
    bool is_resource;
    bool is_freed; /* of a C_POINTER parameter: once the call succeeds, its name is forgotten */
    bool big_endian;
};

struct c_struct {
    const char *name;
    size_t size;
    const struct c_value *members; /* ends with a zeroed row */
    bool is_linked;                /* a pointer to one leads to a list, and is shown as all of it */
    size_t next;
};

enum returns {
    RETURNS_NOTHING,
    RETURNS_VALUE,          /* it cannot fail; `result` has the form */
    RETURNS_POINTER,        /* or NULL, with errno */
    RETURNS_ERRNO,          /* 0, or an error: as itself, as its negative, or as -1 with errno */
    RETURNS_NEGATIVE_ERRNO, /* 0, or the negative of an error, and nothing else */
    RETURNS_COUNT,          /* or the negative of an error */
    RETURNS_COUNT_OR_ERRNO, /* the same, but -1 comes with errno */
    RETURNS_STATUS,         /* 0, or a code with errno; `result` has the form */
};

/* Which calls a trace need not repeat. That is also so of any call that gives EAGAIN. */
enum quiet {
    QUIET_NEVER,
    QUIET_WHEN_EMPTY,     /* a poll, when it fails or counts 0 */
    QUIET_WHEN_UNCHANGED, /* it only reads a state, which a wait may do over and over */
    QUIET_ALWAYS,         /* it only copies, frees or converts, so it shows only if it never ends */
};

struct signature {
    const char *function;
    const struct c_value *parameters; /* one for each argument, then a zeroed row; NULL for none */
    struct c_value result;            /* for RETURNS_VALUE, RETURNS_POINTER and RETURNS_STATUS */
    const char *mask; /* the parameter that says which members are in use, if one does */
    enum returns returns;
    enum quiet quiet;
};

/* Defines the function's signature, which LIBRARY finds by its name. */
#define SIGNATURE(function_, ...)                                                                  \
    const struct signature signature_of_##function_ = {.function = #function_,                     \
                                                       .returns = __VA_ARGS__}
/* For a header, where several files call the function. */
#define DECLARE_SIGNATURE(function) extern const struct signature signature_of_##function
#define PARAMETERS(...) .parameters = ((const struct c_value[]){__VA_ARGS__, {0}})

/* Rows: the name, the form, then any other members, as in .constants = &set. */
#define ARG(name_, ...)                                                                            \
    {                                                                                              \
        .name = #name_, .form = __VA_ARGS__                                                        \
    }
#define MEMBER(type, member, ...)                                                                  \
    {                                                                                              \
        .name = #member, .offset = offsetof(type, member), .size = sizeof(((type *)0)->member),    \
        .form = __VA_ARGS__                                                                        \
    }

/* The row holds a pointer to that type, and its form is that of what lies there. */
#define TO(type) .pointee = sizeof(type)

/*
 * The row is a C_POINTER that the call makes. A handle is named by its word and a number, as
 * info#2. The first resource that a `create` makes takes the name that the spec gave.
 */
#define NEW_HANDLE(word) .new_handle = (word)
#define NEW_RESOURCE(word) .new_handle = (word), .is_resource = true

#define LAYOUT(type, ...)                                                                          \
    {                                                                                              \
        .name = #type, .size = sizeof(type), .members = (const struct c_value[])                   \
        {                                                                                          \
            __VA_ARGS__,                                                                           \
            {                                                                                      \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define LINKED_LAYOUT(type, next_, ...)                                                            \
    {                                                                                              \
        .name = #type, .size = sizeof(type),                                                       \
        .members = (const struct c_value[]){__VA_ARGS__, {0}}, .is_linked = true,                  \
        .next = offsetof(type, next_)                                                              \
    }

#endif
