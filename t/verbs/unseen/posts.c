/* The requests that they refuse. */
#include "t/verbs/unseen/unseen.h"

static struct ibv_context_ops real;

static bool opcode_is_lacking(enum ibv_wr_opcode opcode)
{
    switch (opcode) {
    case IBV_WR_SEND_WITH_IMM:
    case IBV_WR_RDMA_WRITE_WITH_IMM:
        return lacks(NO_IMMEDIATE);
    case IBV_WR_RDMA_READ:
        return lacks(NO_READS);
    case IBV_WR_ATOMIC_CMP_AND_SWP:
    case IBV_WR_ATOMIC_FETCH_AND_ADD:
        return lacks(NO_ATOMICS);
    default:
        return false;
    }
}

static bool flags_are_lacking(struct ibv_qp *qp, unsigned int flags)
{
    struct ibv_qp_attr attr;
    struct ibv_qp_init_attr init;

    if (!lacks(NO_SEND_FLAGS))
        return false;
    if (flags & (IBV_SEND_SOLICITED | IBV_SEND_FENCE))
        return true;
    return !(flags & IBV_SEND_SIGNALED) && ibv_query_qp(qp, &attr, IBV_QP_CAP, &init) == 0 &&
           !init.sq_sig_all;
}

static bool state_is_refused(const struct ibv_qp *qp)
{
    return lacks(NO_POSTS_IN_ERR) && qp->state == IBV_QPS_ERR;
}

static int send_error(struct ibv_qp *qp, const struct ibv_send_wr *wr)
{
    uint64_t length = 0;

    if (opcode_is_lacking(wr->opcode) || flags_are_lacking(qp, wr->send_flags))
        return lacks(NO_IB_TRANSPORT) ? EINVAL : unseen()->refusal;
    if (state_is_refused(qp) || exceeds(wr->num_sge, unseen()->max_sge))
        return EINVAL;
    for (int i = 0; i < wr->num_sge; i++)
        length += wr->sg_list[i].length;
    if (wr->send_flags & IBV_SEND_INLINE &&
        (lacks(NO_INLINE) || exceeds(length, unseen()->max_inline)))
        return EINVAL;
    return exceeds(length, unseen()->max_msg_sz) ? EINVAL : 0;
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *chain, struct ibv_send_wr **bad_wr)
{
    struct ibv_send_wr **link = &chain;
    int refusal = 0;

    while (*link && !(refusal = send_error(qp, *link)))
        link = &(*link)->next;

    struct ibv_send_wr *refused = *link;
    *link = NULL;
    const int error = chain ? real.post_send(qp, chain, bad_wr) : 0;
    *link = refused;
    if (!error && refused)
        *bad_wr = refused;
    return error ? error : refusal;
}

/* One of `qp` and `srq` is NULL. */
static int post_receives(struct ibv_qp *qp, struct ibv_srq *srq, struct ibv_recv_wr *chain,
                         struct ibv_recv_wr **bad_wr)
{
    for (struct ibv_recv_wr *wr = chain; wr; wr = wr->next) {
        struct ibv_recv_wr alone = *wr;
        struct ibv_recv_wr *bad = NULL;
        int error = EINVAL;

        alone.next = NULL;
        if (!(qp && state_is_refused(qp)) && !exceeds(wr->num_sge, unseen()->max_sge) &&
            !(wr->num_sge == 0 && lacks(NO_EMPTY_RECEIVE)))
            error = srq ? real.post_srq_recv(srq, &alone, &bad) : real.post_recv(qp, &alone, &bad);
        if (error) {
            *bad_wr = wr;
            return error;
        }
    }
    return 0;
}

static int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *chain, struct ibv_recv_wr **bad_wr)
{
    return post_receives(qp, NULL, chain, bad_wr);
}

static int post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *chain,
                         struct ibv_recv_wr **bad_wr)
{
    return post_receives(NULL, srq, chain, bad_wr);
}

void hook_posts(struct ibv_context *context)
{
    real = context->ops;
    context->ops.post_send = post_send;
    context->ops.post_recv = post_recv;
    context->ops.post_srq_recv = post_srq_recv;
}
