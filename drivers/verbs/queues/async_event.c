#include "drivers/verbs/queues/async_event.h"

#include "drivers/verbs/common/arguments.h"
#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/context.h"
#include "drivers/verbs/queues/cq.h"
#include "drivers/verbs/queues/qp.h"
#include "drivers/verbs/queues/srq.h"

static const struct object *find_srq(const struct ibv_srq *srq)
{
    const struct object *object = NULL;

    while ((object = object_next(&srq_type, object)) &&
           ((const struct verbs_srq *)object->data)->srq != srq)
        continue;
    return object;
}

/* The element may be either half of an XRC queue pair, or the SRQ that came with it. */
static const struct object *find_qp(const void *element)
{
    const struct object *object = NULL;

    while ((object = object_next(&qp_type, object))) {
        const struct verbs_qp *qp = object->data;
        if (element && (element == qp->qp || element == qp->xrc_recv || element == qp->srq))
            break;
    }
    return object;
}

#define EVENT(name) CONSTANT(IBV_EVENT_, name)
static CONSTANT_SET(event_types, EVENT(CQ_ERR), EVENT(QP_FATAL), EVENT(QP_REQ_ERR),
                    EVENT(QP_ACCESS_ERR), EVENT(COMM_EST), EVENT(SQ_DRAINED), EVENT(PATH_MIG),
                    EVENT(PATH_MIG_ERR), EVENT(DEVICE_FATAL), EVENT(PORT_ACTIVE), EVENT(PORT_ERR),
                    EVENT(LID_CHANGE), EVENT(PKEY_CHANGE), EVENT(SM_CHANGE), EVENT(SRQ_ERR),
                    EVENT(SRQ_LIMIT_REACHED), EVENT(QP_LAST_WQE_REACHED), EVENT(CLIENT_REREGISTER),
                    EVENT(GID_CHANGE), EVENT(WQ_FATAL));

static enum ibv_event_type type_of(const void *event)
{
    return ((const struct ibv_async_event *)event)->event_type;
}

static bool is_for_cq(const void *event)
{
    return type_of(event) == IBV_EVENT_CQ_ERR;
}

static bool is_for_qp(const void *event)
{
    switch (type_of(event)) {
    case IBV_EVENT_QP_FATAL:
    case IBV_EVENT_QP_REQ_ERR:
    case IBV_EVENT_QP_ACCESS_ERR:
    case IBV_EVENT_COMM_EST:
    case IBV_EVENT_SQ_DRAINED:
    case IBV_EVENT_PATH_MIG:
    case IBV_EVENT_PATH_MIG_ERR:
    case IBV_EVENT_QP_LAST_WQE_REACHED:
        return true;
    default:
        return false;
    }
}

static bool is_for_srq(const void *event)
{
    return type_of(event) == IBV_EVENT_SRQ_ERR || type_of(event) == IBV_EVENT_SRQ_LIMIT_REACHED;
}

static bool is_for_port(const void *event)
{
    return !is_for_cq(event) && !is_for_qp(event) && !is_for_srq(event) &&
           type_of(event) != IBV_EVENT_DEVICE_FATAL && type_of(event) != IBV_EVENT_WQ_FATAL;
}

#define EVENT_MEMBER(...) MEMBER(struct ibv_async_event, __VA_ARGS__)
static const struct c_struct event_layout =
    LAYOUT(struct ibv_async_event, EVENT_MEMBER(event_type, C_CONSTANT, .constants = &event_types),
           EVENT_MEMBER(element.cq, C_POINTER, .when = is_for_cq),
           EVENT_MEMBER(element.qp, C_POINTER, .when = is_for_qp),
           EVENT_MEMBER(element.srq, C_POINTER, .when = is_for_srq),
           EVENT_MEMBER(element.port_num, C_SIGNED, .when = is_for_port));

static SIGNATURE(ibv_get_async_event, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_OUT(event, struct ibv_async_event, event_layout)));
static SIGNATURE(ibv_ack_async_event, RETURNS_NOTHING,
                 PARAMETERS(ARG_IN(event, struct ibv_async_event, event_layout)));

static const struct field async_args[] = {CONTEXT_ROW, WITHIN_ROW, {0}};

static const struct field async_results[] = {
    EVENT_COUNT_ROW,
    F_ENUM("event_type", event_types, "What happened"),
    F_TEXT("cq", "The name of the completion queue that it happened to"),
    F_TEXT("qp", "The name of the queue pair"),
    F_TEXT("srq", "The name of the shared receive queue"),
    F_INTEGER("port_num", "The port"),
    {0},
};

static bool put_name(struct call *call, const char *field, const struct object *object)
{
    if (!object)
        return call_fail(call, "ibv_get_async_event gave an event for an unknown %s", field);
    record_put_text(call_result(call), field, object->name);
    return true;
}

static bool put_element(struct call *call, const struct ibv_async_event *event)
{
    if (is_for_cq(event))
        return put_name(call, "cq", find_cq(event->element.cq));
    if (is_for_qp(event))
        return put_name(call, "qp", find_qp(event->element.qp));
    if (is_for_srq(event)) {
        const struct object *srq = find_srq(event->element.srq);
        return put_name(call, "srq", srq ? srq : find_qp(event->element.srq));
    }
    if (is_for_port(event))
        record_put_u64(call_result(call), "port_num", event->element.port_num);
    return true;
}

static bool get_async_event(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const bool came = verbs_readable(call, context->async_fd);
    struct ibv_async_event event;

    record_put_u64(call_result(call), "count", came);
    if (!came)
        return true;
    poison(&event, sizeof(event));
    if (!CALLED(call, ibv_get_async_event, context, &event))
        return false;
    record_put_u64(call_result(call), "event_type", event.event_type);
    call_message(call, "%s", constant_name(&event_types, event.event_type));
    if (!put_element(call, &event))
        return false;
    LIBRARY_VOID(ibv_ack_async_event, &event);
    return true;
}

static const struct operation operations[] = {
    {"get_async_event", "Takes and acknowledges an event, or gives count 0 if none comes",
     async_args, async_results, get_async_event},
    {0},
};

const struct module async_event_module = {.operations = operations};
