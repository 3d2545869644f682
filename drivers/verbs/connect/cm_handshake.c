#include "drivers/verbs/connect/cm_handshake.h"

#include "drivers/verbs/queues/qp_attr.h"

/* `param` may be NULL, which leaves the depths as the peer's message set them. */
static bool enter(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
                  enum ibv_qp_state state, const struct rdma_conn_param *param)
{
    struct ibv_qp_attr attr = {.qp_state = state};
    int mask = 0;

    if (!verbs_returned(call, CLEAN(rdma_init_qp_attr(id, &attr, &mask)), "rdma_init_qp_attr",
                        "%p, %d", (void *)id, state))
        return false;
    if (param) {
        attr.max_dest_rd_atomic = param->responder_resources;
        attr.max_rd_atomic = param->initiator_depth;
    }
    return qp_modify(call, qp, &attr, mask);
}

/* A datagram queue pair needs only its Q_Key and port from rdma_cm. */
static bool start_datagrams(struct call *call, struct ibv_qp *qp)
{
    return qp_modify(call, qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_RTR}, IBV_QP_STATE) &&
           qp_modify(call, qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_RTS},
                     IBV_QP_STATE | IBV_QP_SQ_PSN);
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
    return verbs_returned(call, CLEAN(rdma_connect(id, param)), "rdma_connect", "%p, qp_num %u",
                          (void *)id, param->qp_num);
}

bool cm_accept(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
               struct rdma_conn_param *param)
{
    name_queue_pair(param, qp);
    return make_ready(call, id, qp, param) &&
           verbs_returned(call, CLEAN(rdma_accept(id, param)), "rdma_accept", "%p, qp_num %u",
                          (void *)id, param->qp_num);
}

bool cm_establish(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp)
{
    return make_ready(call, id, qp, NULL) &&
           verbs_returned(call, CLEAN(rdma_establish(id)), "rdma_establish", "%p", (void *)id);
}
