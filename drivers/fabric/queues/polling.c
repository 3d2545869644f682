#include "drivers/fabric/queues/polling.h"

#include "drivers/fabric/queues/cq.h"
#include "drivers/fabric/queues/eq.h"

static bool run_polling(struct call *call)
{
    const bool polled = record_bool(call_args(call), "polled");
    for (struct object *cq = object_next(&cq_type, NULL); cq; cq = object_next(&cq_type, cq))
        ((struct cq *)cq->data)->polled = polled;
    for (struct object *eq = object_next(&eq_type, NULL); eq; eq = object_next(&eq_type, eq))
        ((struct eq *)eq->data)->polled = polled;
    return true;
}

static const struct field polling_args[] = {
    F_BOOL("polled", "False: only steps read them, so only they drive manual progress",
           .required = true),
    {0},
};

static const struct operation operations[] = {
    {"polling", "Sets `polled` on all of a peer's completion and event queues", polling_args, NULL,
     run_polling},
    {0},
};

const struct module polling_module = {.operations = operations};
