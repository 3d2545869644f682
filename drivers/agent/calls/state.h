/* What the agent's own files share about calls and records. Drivers do not include this. */
#ifndef RDMASPEC_AGENT_CALLS_STATE_H
#define RDMASPEC_AGENT_CALLS_STATE_H

#include "drivers/agent/tables/field.h"
#include "drivers/sdk/call.h"
#include "engine/base/clock.h"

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
    VERDICT_CANCELLED, /* it had no other verdict when it was told, so it gets none */
};

struct wait {
    int64_t deadline; /* as the driver gave it */
    int64_t start;
    int64_t end;   /* the deadline, put off by stalls */
    bool had_last; /* its turn that begins after the end */
    bool is_brief;
    struct stall_meter stalls;
};

struct call {
    struct arena arena;
    json_object *kept; /* JSON that is freed with the call */
    struct record args;
    struct record result;

    enum verdict verdict;
    int error;
    const char *message;
    bool cancel_is_due; /* it has had its last turn */
    bool cancelled;     /* a wait has told it so */

    struct end *end;      /* NULL unless the operation is two-ended */
    struct entry *making; /* the object whose `create` is running */
    /* The call failed only for want of this default, and can be made again once it exists. */
    const struct object_type *missing_default;
    const struct step *step; /* NULL outside one */
    struct wait wait;        /* the latest */
};

/* `args` must outlive the call. */
void call_open(struct call *call, const struct field *arg_table, json_object *args,
               const struct field *result_table);
void call_close(struct call *call);
json_object *call_keep(struct call *call, json_object *value);
/* Takes what a driver's function returned, and notices a failure without a reason. */
bool call_returned(struct call *call, bool succeeded);
/* Whatever the call reports from now on follows from that. Gives false. */
bool call_cancel(struct call *call);
/* The protocol's outcome, which the caller owns. */
json_object *call_outcome(struct call *call);

/* Checks the arguments against their table, and that the objects which they name exist. */
bool arguments_resolve(struct call *call);

#endif
