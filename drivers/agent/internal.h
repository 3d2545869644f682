/* What the agent's own files share about calls and records. Drivers do not include this. */
#ifndef RDMASPEC_AGENT_INTERNAL_H
#define RDMASPEC_AGENT_INTERNAL_H

#include "drivers/agent/call.h"
#include "engine/base/arena.h"

#include <json-c/json.h>

/* A view of values in the protocol's own form. */
struct record {
    struct call *call;
    const struct field *table;
    json_object *values; /* NULL stands for none */
};

enum verdict {
    VERDICT_SUCCESS,
    VERDICT_ERRNO,
    VERDICT_UNSUPPORTED,
    VERDICT_FAILURE,
    VERDICT_MISUSE,
};

struct call {
    struct arena arena;
    json_object *kept; /* JSON that is freed with the call */
    struct record args;
    struct record result;

    enum verdict verdict;
    int error;
    const char *message;

    struct end *end;       /* NULL unless the operation is two-ended */
    struct entry *making;  /* the object whose `create` is running */
    int64_t wait_deadline; /* of the latest wait, */
    int64_t wait_start;    /* and when that wait began */
};

/* `args` must outlive the call. */
void call_open(struct call *call, const struct field *arg_table, json_object *args,
               const struct field *result_table);
void call_close(struct call *call);
json_object *call_keep(struct call *call, json_object *value);
/* Takes what a driver's function returned, and notices a failure without a reason. */
bool call_returned(struct call *call, bool succeeded);
/* The protocol's outcome, which the caller owns. */
json_object *call_outcome(struct call *call);

/* Checks the arguments against their table, and makes the defaults that they name. */
bool arguments_resolve(struct call *call);

const struct field *field_find(const struct field *table, const char *name);
/* The same for a name that a driver's code gives. */
const struct field *field_named(const struct field *table, const char *name);
/* The fallback in the protocol's form, which the caller owns; NULL if there is none. */
json_object *field_fallback(const struct field *field);
const struct constant *constant_find(const struct constant_set *set, const char *name);
json_object *constant_json(const struct constant *constant);
json_object *enum_json(const struct constant_set *set, uint64_t value);

__attribute__((noreturn)) void driver_bug(const char *format, ...) PRINTF_LIKE(1);

static inline size_t json_count(const json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static inline bool json_flag_at(const json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key));
}

#endif
