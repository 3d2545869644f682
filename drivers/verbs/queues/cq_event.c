#include "drivers/verbs/queues/cq_event.h"

#include "drivers/verbs/common/arguments.h"
#include "drivers/verbs/queues/cq.h"

static SIGNATURE(ibv_req_notify_cq, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(cq), ARG(solicited_only, C_SIGNED)));
static SIGNATURE(ibv_get_cq_event, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(channel),
                            ARG(cq, C_POINTER, TO(struct ibv_cq *), .direction = C_OUT),
                            ARG(cq_context, C_HEX, TO(void *), .direction = C_OUT)));

static const struct field notify_args[] = {
    F_OBJECT("cq", "cq", "The completion queue"),
    F_BOOL("solicited_only", "Only a solicited receive or a failure makes the event"),
    {0},
};

static bool req_notify_cq(struct call *call)
{
    const struct verbs_cq *cq = call_cq(call, "cq");
    const int solicited_only = record_bool(call_args(call), "solicited_only");

    return cq && CALLED(call, ibv_req_notify_cq, cq->cq, solicited_only);
}

static const struct field cq_event_args[] = {
    F_OBJECT("channel", "comp_channel", "The channel", .required = true),
    WITHIN_ROW,
    F_BOOL("ack", "Acknowledges the event at once", .fallback = "true"),
    {0},
};

static const struct field cq_event_results[] = {
    EVENT_COUNT_ROW,
    F_TEXT("cq", "The name of the queue that it is for"),
    F_INTEGER("cq_context", "That queue's context value", .hex = true),
    {0},
};

static bool get_cq_event(struct call *call)
{
    struct ibv_comp_channel *channel =
        *(struct ibv_comp_channel **)record_object(call_args(call), "channel")->data;
    const bool came = verbs_readable(call, channel->fd);
    struct ibv_cq *cq;
    void *context;

    record_put_u64(call_result(call), "count", came);
    if (!came)
        return true;
    poison(&cq, sizeof(cq));
    poison(&context, sizeof(context));
    if (!CALLED(call, ibv_get_cq_event, channel, &cq, &context))
        return false;

    const struct object *object = find_cq(cq);
    if (!object)
        return call_fail(call, "ibv_get_cq_event gave %p, which is no completion queue",
                         (void *)cq);
    struct verbs_cq *data = object->data;
    data->unacknowledged_events++;
    if (record_bool(call_args(call), "ack"))
        cq_acknowledge(data, 1);
    record_put_text(call_result(call), "cq", object->name);
    record_put_u64(call_result(call), "cq_context", (uintptr_t)context);
    return true;
}

static const struct field ack_args[] = {
    F_OBJECT("cq", "cq", "The completion queue"),
    F_INTEGER("nevents", "How many events; by default all that are waiting for it", .width = 4),
    {0},
};

static bool ack_cq_events(struct call *call)
{
    struct verbs_cq *cq = call_cq(call, "cq");

    if (!cq)
        return false;
    const unsigned int events =
        record_u64_or(call_args(call), "nevents", cq->unacknowledged_events);
    if (events > cq->unacknowledged_events)
        return call_misuse(call, "only %u events are unacknowledged: see get_cq_event's `ack`",
                           cq->unacknowledged_events);
    cq_acknowledge(cq, events);
    return true;
}

static const struct operation operations[] = {
    {"req_notify_cq", "Asks for one event at the next completion", notify_args, NULL,
     req_notify_cq},
    {"get_cq_event", "Takes a completion event, or gives count 0 if none comes", cq_event_args,
     cq_event_results, get_cq_event},
    {"ack_cq_events", "Acknowledges completion events", ack_args, NULL, ack_cq_events},
    {0},
};

const struct module cq_event_module = {.operations = operations};
