#include "drivers/agent/worker/step.h"

#include "drivers/agent/calls/registry.h"

static bool create_default(struct call *call, const struct step *step)
{
    return registry_create_default(call, step->type);
}

/* A spec that expects an errno of its own step must not be satisfied by a default's. */
static void blame_default(struct call *call, const struct object_type *type)
{
    if (call->verdict != VERDICT_ERRNO)
        return;
    call->verdict = VERDICT_FAILURE;
    call->message =
        arena_printf(&call->arena, "making the default %s: %s", type->name, call->message);
}

bool step_run(struct call *call, const struct step *step)
{
    for (;;) {
        call_open(call, step->arg_table, step->args, step->result_table);
        call->step = step;
        const bool succeeded = step->run(call, step);
        const struct object_type *missing = call->missing_default;

        if (!missing)
            return succeeded;
        const struct step making = {create_default, missing->args, .type = missing,
                                    .name = missing->name, .waiting = step};

        for (const struct step *outer = step; outer->waiting; outer = outer->waiting) {
            if (outer->type == missing)
                driver_bug("the default %s needs itself", missing->name);
        }
        call_close(call);
        if (!step_run(call, &making)) {
            call->step = step;
            blame_default(call, missing);
            return false;
        }
        call_close(call);
    }
}

json_object *step_outcome(const struct step *step)
{
    struct call call;

    step_run(&call, step);
    json_object *outcome = call_outcome(&call);

    call_close(&call);
    return outcome;
}
