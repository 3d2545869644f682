#include "drivers/verbs/connect/cm_handshake.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/connect/cm_signatures.h"
#include "drivers/verbs/queues/qp_signatures.h"

/* The attributes that it gives show in the ibv_modify_qp that follows. */
static const struct c_struct goal_layout = LAYOUT(
    struct ibv_qp_attr, MEMBER(struct ibv_qp_attr, qp_state, C_CONSTANT, .constants = &qp_states));

static SIGNATURE(rdma_init_qp_attr, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(id), ARG_IN(qp_attr, struct ibv_qp_attr, goal_layout),
                            ARG(qp_attr_mask, C_FLAGS, .constants = &qp_attr_mask, TO(int),
                                .direction = C_OUT)));
static SIGNATURE(rdma_connect, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(id),
                            ARG_IN(conn_param, struct rdma_conn_param, conn_param_layout)));
static SIGNATURE(rdma_accept, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(id),
                            ARG_IN(conn_param, struct rdma_conn_param, conn_param_layout)));
static SIGNATURE(rdma_establish, RETURNS_ERRNO, PARAMETERS(ARG_POINTER(id)));

/* `param` may be NULL, which leaves the depths as the peer's message set them. */
static bool enter(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
                  enum ibv_qp_state state, const struct rdma_conn_param *param)
{
    struct ibv_qp_attr attr = {.qp_state = state};
    int mask = 0;

    if (!CALLED(call, rdma_init_qp_attr, id, &attr, &mask))
        return false;
    if (param) {
        attr.max_dest_rd_atomic = param->responder_resources;
        attr.max_rd_atomic = param->initiator_depth;
    }
    return CALLED(call, ibv_modify_qp, qp, &attr, mask);
}

/* A datagram queue pair needs only its Q_Key and port from rdma_cm. */
static bool start_datagrams(struct call *call, struct ibv_qp *qp)
{
    struct ibv_qp_attr receiving = {.qp_state = IBV_QPS_RTR};
    struct ibv_qp_attr sending = {.qp_state = IBV_QPS_RTS};

    return CALLED(call, ibv_modify_qp, qp, &receiving, IBV_QP_STATE) &&
           CALLED(call, ibv_modify_qp, qp, &sending, IBV_QP_STATE | IBV_QP_SQ_PSN);
}

static bool make_ready(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
                       const struct rdma_conn_param *param)
{
    if (!qp)
        return true;
    if (!enter(call, id, qp, IBV_QPS_INIT, param))
        return false;
    if (qp->qp_type == IBV_QPT_UD)
        return start_datagrams(call, qp);
    return enter(call, id, qp, IBV_QPS_RTR, param) && enter(call, id, qp, IBV_QPS_RTS, param);
}

static void name_queue_pair(struct rdma_conn_param *param, const struct ibv_qp *qp)
{
    if (qp) {
        param->qp_num = qp->qp_num;
        param->srq = qp->srq != NULL;
    }
}

bool cm_connect(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
                struct rdma_conn_param *param)
{
    name_queue_pair(param, qp);
    /* Datagrams need nothing of the peer, so they are ready at once. */
    if (qp && !(qp->qp_type == IBV_QPT_UD ? make_ready(call, id, qp, NULL)
                                          : enter(call, id, qp, IBV_QPS_INIT, NULL)))
        return false;
    return CALLED(call, rdma_connect, id, param);
}

bool cm_accept(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
               struct rdma_conn_param *param)
{
    name_queue_pair(param, qp);
    return make_ready(call, id, qp, param) && CALLED(call, rdma_accept, id, param);
}

bool cm_establish(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp)
{
    return make_ready(call, id, qp, NULL) && CALLED(call, rdma_establish, id);
}
