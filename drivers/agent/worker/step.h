/* Runs a step, after making each default resource that it lacks in a step of its own. */
#ifndef RDMASPEC_AGENT_WORKER_STEP_H
#define RDMASPEC_AGENT_WORKER_STEP_H

#include "drivers/agent/calls/state.h"

struct step {
    bool (*run)(struct call *call, const struct step *step);
    const struct field *arg_table, *result_table;
    json_object *args;
    const struct object_type *type; /* what it creates, or NULL */
    const char *name;               /* of what it creates or destroys */
    const void *context;
    const struct step *waiting; /* the step for whose sake this one makes a default */
};

/* Opens the call that says how it went: the step's own, or that of a default that failed. */
bool step_run(struct call *call, const struct step *step);
/* The same, but it gives the protocol's outcome, which the caller owns. */
json_object *step_outcome(const struct step *step);

#endif
