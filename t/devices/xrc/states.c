#include "t/devices/xrc/states.h"

enum {
    JOIN = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
    PATH = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN,
    START = IBV_QP_SQ_PSN | IBV_QP_TIMEOUT,
    /* The kernel drops each of these from the mask of the other half. */
    RECEIVING = IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
    SENDING = IBV_QP_MAX_QP_RD_ATOMIC | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY,
    LIVE = IBV_QP_CUR_STATE | IBV_QP_ACCESS_FLAGS | IBV_QP_MIN_RNR_TIMER,
};

struct transition {
    enum ibv_qp_state from;
    enum ibv_qp_state to;
    int required;
    int optional;
};

/* RC's. Each half has these less the other half's attributes. */
static const struct transition transitions[] = {
    {IBV_QPS_RESET, IBV_QPS_INIT, JOIN, 0},
    {IBV_QPS_INIT, IBV_QPS_INIT, 0, JOIN},
    {IBV_QPS_INIT, IBV_QPS_RTR, PATH | RECEIVING, IBV_QP_ACCESS_FLAGS | IBV_QP_PKEY_INDEX},
    {IBV_QPS_RTR, IBV_QPS_RTS, START | SENDING, LIVE},
    {IBV_QPS_RTS, IBV_QPS_RTS, 0, LIVE},
};

static const struct transition *find_transition(enum ibv_qp_state from, enum ibv_qp_state to)
{
    static const struct transition plain;

    if (to == IBV_QPS_RESET || (to == IBV_QPS_ERR && from != IBV_QPS_RESET))
        return &plain;
    for (size_t i = 0; i < sizeof(transitions) / sizeof(*transitions); i++) {
        if (transitions[i].from == from && transitions[i].to == to)
            return &transitions[i];
    }
    return NULL;
}

static void take_attributes(struct ibv_qp_attr *now, const struct ibv_qp_attr *given, int mask)
{
#define TAKE(bit, member) (now->member = mask & IBV_QP_##bit ? given->member : now->member)
    TAKE(STATE, qp_state);
    TAKE(PKEY_INDEX, pkey_index);
    TAKE(PORT, port_num);
    TAKE(ACCESS_FLAGS, qp_access_flags);
    TAKE(AV, ah_attr);
    TAKE(PATH_MTU, path_mtu);
    TAKE(DEST_QPN, dest_qp_num);
    TAKE(RQ_PSN, rq_psn);
    TAKE(SQ_PSN, sq_psn);
    TAKE(TIMEOUT, timeout);
    TAKE(MAX_DEST_RD_ATOMIC, max_dest_rd_atomic);
    TAKE(MIN_RNR_TIMER, min_rnr_timer);
    TAKE(MAX_QP_RD_ATOMIC, max_rd_atomic);
    TAKE(RETRY_CNT, retry_cnt);
    TAKE(RNR_RETRY, rnr_retry);
#undef TAKE
}

int state_change(enum ibv_qp_type type, struct ibv_qp_attr *now, const struct ibv_qp_attr *given,
                 int mask)
{
    const int own = ~(type == IBV_QPT_XRC_SEND ? RECEIVING : SENDING);
    const struct transition *transition =
        find_transition(now->qp_state, mask & IBV_QP_STATE ? given->qp_state : now->qp_state);

    mask &= own;
    if (!transition)
        return refuse(EINVAL, "no such transition");
    if (!has_all(mask, transition->required & own))
        return refuse(EINVAL, "the mask lacks an attribute that the transition needs");
    if (mask & ~(IBV_QP_STATE | transition->required | transition->optional))
        return refuse(EINVAL, "the mask has an attribute that the transition does not take");
    take_attributes(now, given, mask);
    return 0;
}

int state_enter(struct ibv_qp *qp, struct ibv_qp_attr attr)
{
    const bool onward = attr.qp_state >= IBV_QPS_INIT && attr.qp_state <= IBV_QPS_RTS;
    const int mask = onward ? find_transition(attr.qp_state - 1, attr.qp_state)->required : 0;

    return REAL(ibv_modify_qp)(qp, &attr, IBV_QP_STATE | mask);
}

int state_connect(struct ibv_qp *qp, struct ibv_qp_attr attr)
{
    const enum ibv_qp_state goal = attr.qp_state;
    int error = 0;

    for (attr.qp_state = IBV_QPS_RESET; attr.qp_state <= goal && !error; attr.qp_state++)
        error = state_enter(qp, attr);
    return error;
}
