#include "drivers/verbs/connect/cm_connect.h"

#include "drivers/sdk/ends.h"
#include "drivers/sdk/wait.h"
#include "drivers/verbs/connect/cm_address.h"
#include "drivers/verbs/connect/cm_event.h"
#include "drivers/verbs/connect/cm_handshake.h"
#include "drivers/verbs/connect/cm_signatures.h"
#include "drivers/verbs/device/cm_id.h"
#include "drivers/verbs/queues/qp_attr.h"
#include "drivers/verbs/queues/qp_signatures.h"

#include <poll.h>

enum {
    RESOLVE_TIMEOUT_MS = 10000
};

/* Fails unless the next event is one of the two; `came` says which. */
static bool await_either(struct call *call, struct verbs_cm_id *cm, enum rdma_cm_event_type wanted,
                         enum rdma_cm_event_type other, enum rdma_cm_event_type *came)
{
    struct pollfd watch = {.fd = cm->channel->fd, .events = POLLIN};

    while (poll(&watch, 1, 0) <= 0) {
        if (!wait_readable(call, watch.fd, WAIT_FOREVER))
            return false;
    }
    struct rdma_cm_event *event = cm_take_event(call, cm);
    if (!event)
        return false;

    const int status = event->status;
    *came = event->event;
    if (!cm_acknowledge(call, event))
        return false;
    return *came == wanted || *came == other ||
           call_fail(call, "rdma_cm's event is %s with status %d, expected %s",
                     constant_name(&cm_events, *came), status, constant_name(&cm_events, wanted));
}

static bool await(struct call *call, struct verbs_cm_id *cm, enum rdma_cm_event_type wanted)
{
    enum rdma_cm_event_type came;

    return await_either(call, cm, wanted, wanted, &came);
}

/* rdma_cm finds the P_Key and the service level itself, from the address and from this. */
static bool open_in_class(struct call *call, struct verbs_cm_id *cm)
{
    uint8_t tos = ((const struct verbs_session *)call_session(call))->traffic_class;

    return cm_open(call, cm, RDMA_PS_TCP) &&
           (tos == 0 || CALLED(call, rdma_set_option, cm->id, RDMA_OPTION_ID, RDMA_OPTION_ID_TOS,
                               &tos, sizeof(tos)));
}

static bool listen_for_peer(struct call *call, struct verbs_cm_id *listener)
{
    struct rdma_cm_id *id = listener->id;
    struct sockaddr_storage own;

    if (!cm_own_address(call, 0, &own) ||
        !CALLED(call, rdma_bind_addr, id, (struct sockaddr *)&own) ||
        !CALLED(call, rdma_listen, id, 1))
        return false;

    json_object *note = json_object_new_object();
    note_put_bytes(note, "listener", LIBRARY(rdma_get_local_addr, id), sizeof(own));
    end_tell(call, note);
    return await(call, listener, RDMA_CM_EVENT_CONNECT_REQUEST);
}

static bool answer(struct call *call, struct verbs_qp *qp, struct rdma_conn_param *param)
{
    struct verbs_cm_id listener = {0};
    const bool requested = open_in_class(call, &listener) && listen_for_peer(call, &listener) &&
                           cm_open_request(call, qp->cm, &listener);

    return cm_close(call, &listener) && requested && cm_accept(call, qp->cm->id, qp->qp, param) &&
           await(call, qp->cm, RDMA_CM_EVENT_ESTABLISHED);
}

static bool find_peer(struct call *call, struct verbs_cm_id *cm)
{
    const json_object *note = end_hear(call);
    struct sockaddr_storage own;
    struct sockaddr_storage peer;

    if (!note || !cm_own_address(call, 0, &own))
        return false;
    if (note_bytes(note, "listener", &peer, sizeof(peer)) != sizeof(peer))
        return call_misuse(call, "the other end does not use rdma_cm");
    /* The peer's number for its interface means nothing here. */
    if (peer.ss_family == AF_INET6 && own.ss_family == AF_INET6)
        ((struct sockaddr_in6 *)&peer)->sin6_scope_id =
            ((struct sockaddr_in6 *)&own)->sin6_scope_id;
    return CALLED(call, rdma_resolve_addr, cm->id, (struct sockaddr *)&own,
                  (struct sockaddr *)&peer, RESOLVE_TIMEOUT_MS) &&
           await(call, cm, RDMA_CM_EVENT_ADDR_RESOLVED) &&
           CALLED(call, rdma_resolve_route, cm->id, RESOLVE_TIMEOUT_MS) &&
           await(call, cm, RDMA_CM_EVENT_ROUTE_RESOLVED);
}

/* iWARP's kernel completes the connection itself; the others leave that to whoever has the QP. */
static bool dial(struct call *call, struct verbs_qp *qp, struct rdma_conn_param *param)
{
    enum rdma_cm_event_type came = RDMA_CM_EVENT_ESTABLISHED;

    return open_in_class(call, qp->cm) && find_peer(call, qp->cm) &&
           cm_connect(call, qp->cm->id, qp->qp, param) &&
           await_either(call, qp->cm, RDMA_CM_EVENT_CONNECT_RESPONSE, RDMA_CM_EVENT_ESTABLISHED,
                        &came) &&
           (came == RDMA_CM_EVENT_ESTABLISHED || cm_establish(call, qp->cm->id, qp->qp));
}

bool cm_connect_ends(struct call *call, struct verbs_qp *qp)
{
    const int negotiated =
        IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC | IBV_QP_MAX_DEST_RD_ATOMIC;
    const int afterwards = IBV_QP_ACCESS_FLAGS | IBV_QP_MIN_RNR_TIMER;
    struct qp_settings settings;

    if (qp->type != IBV_QPT_RC)
        return call_unsupported(call, EOPNOTSUPP, "connect through rdma_cm, which is for RC alone");
    if (qp->cm)
        return call_misuse(call, "rdma_cm has connected this queue pair already");
    if (!qp_settings_for(call, qp, &qp->peer, &settings))
        return false;
    if (settings.given & ~(negotiated | afterwards) || record_has(call_args(call), "qp_state"))
        return call_unsupported(call, EOPNOTSUPP, "connect with attributes that rdma_cm chooses");

    struct rdma_conn_param param = {
        .responder_resources = settings.attr.max_dest_rd_atomic,
        .initiator_depth = settings.attr.max_rd_atomic,
        .retry_count = settings.attr.retry_cnt,
        .rnr_retry_count = settings.attr.rnr_retry,
    };
    qp->cm = xcalloc(1, sizeof(*qp->cm));
    if (!(end_side(call) == 0 ? dial(call, qp, &param) : answer(call, qp, &param)))
        return false;
    return !(settings.given & afterwards) ||
           CALLED(call, ibv_modify_qp, qp->qp, &settings.attr, settings.given & afterwards);
}
