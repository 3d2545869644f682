#include "t/devices/efa/library/qp.h"

#include "t/devices/efa/library/link.h"
#include "t/devices/efa/library/post.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    PLACE_ATTRIBUTES = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY,
    QUERIED_ATTRIBUTES = IBV_QP_STATE | PLACE_ATTRIBUTES | IBV_QP_SQ_PSN | IBV_QP_RNR_RETRY,
    MODIFIED_ATTRIBUTES = QUERIED_ATTRIBUTES | IBV_QP_CUR_STATE | IBV_QP_EN_SQD_ASYNC_NOTIFY,
};

static uint64_t operations_of(enum model model, enum ibv_qp_type type)
{
    const bool is_reliable = type == IBV_QPT_DRIVER;
    uint64_t operations = IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_SEND_WITH_IMM;
    if (is_reliable && model >= MODEL_READS)
        operations |= IBV_QP_EX_WITH_RDMA_READ;
    if (is_reliable && model >= MODEL_WRITES)
        operations |= IBV_QP_EX_WITH_RDMA_WRITE | IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM;
    return operations;
}

static uint64_t operations_asked(const struct ibv_qp_init_attr_ex *attr)
{
    return attr->comp_mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS ? attr->send_ops_flags : 0;
}

static int check(enum model model, const struct ibv_qp_init_attr_ex *attr, uint16_t efa_flags)
{
    const struct ibv_qp_cap *cap = &attr->cap;
    const uint16_t supported = model >= MODEL_WRITES ? EFADV_QP_FLAGS_UNSOLICITED_WRITE_RECV : 0;
    if (attr->comp_mask & ~(IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS) ||
        operations_asked(attr) & ~operations_of(model, attr->qp_type) || efa_flags & ~supported)
        return EOPNOTSUPP;
    if (!(attr->comp_mask & IBV_QP_INIT_ATTR_PD) || !attr->send_cq || !attr->recv_cq || attr->srq)
        return EINVAL;
    const bool fits = cap->max_send_wr <= MAX_SEND_WR && cap->max_send_sge <= MAX_SEND_SGE &&
                      cap->max_recv_sge <= MAX_RECV_SGE && cap->max_inline_data <= MAX_INLINE &&
                      cap->max_recv_wr <= MAX_RECV_WR / MAX(cap->max_recv_sge, 1);
    return fits ? 0 : EINVAL;
}

/* Holds off polling, while the context's entry for the queue pair or its life changes. */
static void lock_queues(const struct ibv_qp *qp, int (*lock_or_unlock)(pthread_mutex_t *))
{
    const bool send_first = qp->send_cq->handle < qp->recv_cq->handle;
    lock_or_unlock(&((struct cq *)(send_first ? qp->send_cq : qp->recv_cq))->poll_lock);
    if (qp->send_cq != qp->recv_cq)
        lock_or_unlock(&((struct cq *)(send_first ? qp->recv_cq : qp->send_cq))->poll_lock);
}

/* 0 ends its last. */
static void set_life(struct qp *qp, uint32_t life)
{
    const struct ibv_qp *verbs = &qp->extended.qp_base;
    struct qp **entry = &context_of(verbs->context)->qps[verbs->qp_num];
    lock_queues(verbs, pthread_mutex_lock);
    qp->life = life;
    qp->send_queue.outstanding = qp->recv_queue.outstanding = 0;
    if (life || *entry == qp)
        *entry = life ? qp : NULL;
    lock_queues(verbs, pthread_mutex_unlock);
}

static struct ibv_qp *create(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr,
                             uint16_t efa_flags)
{
    const int error = check(context_of(context)->model, attr, efa_flags);
    struct qp *qp = error ? fail_with(error) : calloc(1, sizeof(*qp));
    if (!qp)
        return NULL;
    const uint32_t recv_depth = power_of_two_from(attr->cap.max_recv_wr);
    const struct command command = {COMMAND_CREATE_QP, attr->pd->handle,
                                    .qp = {attr->send_cq->handle, attr->recv_cq->handle, recv_depth,
                                           attr->qp_type == IBV_QPT_DRIVER,
                                           efa_flags & EFADV_QP_FLAGS_UNSOLICITED_WRITE_RECV}};
    void *memory;
    const struct reply reply =
        link_ask_with_memory(context, command, qp_memory_size(recv_depth), -1, &memory);
    if (reply.error) {
        free(qp);
        return fail_with(reply.error);
    }
    attr->cap.max_send_wr = power_of_two_from(attr->cap.max_send_wr);
    attr->cap.max_recv_wr = recv_depth;
    qp->extended.qp_base = (struct ibv_qp){
        .context = context,
        .qp_context = attr->qp_context,
        .pd = attr->pd,
        .send_cq = attr->send_cq,
        .recv_cq = attr->recv_cq,
        .handle = reply.handle,
        .qp_num = reply.qp_num,
        .qp_type = attr->qp_type,
    };
    qp->memory = memory;
    qp->attr = (struct ibv_qp_attr){.cap = attr->cap, .port_num = 1, .rnr_retry = RNR_FOREVER};
    qp->signals_all = attr->sq_sig_all;
    qp->operations = operations_asked(attr);
    post_prepare(qp);
    set_life(qp, reply.qp_life);
    return &qp->extended.qp_base;
}

static struct ibv_qp *create_basic(struct ibv_pd *pd, struct ibv_qp_init_attr *attr)
{
    struct ibv_qp_init_attr_ex extended = {.comp_mask = IBV_QP_INIT_ATTR_PD, .pd = pd};
    memcpy(&extended, attr, offsetof(struct ibv_qp_init_attr_ex, comp_mask));
    struct ibv_qp *qp = create(pd->context, &extended, 0);
    attr->cap = extended.cap;
    return qp;
}

struct ibv_qp *qp_create_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr)
{
    return attr->qp_type == IBV_QPT_UD ? create(context, attr, 0) : fail_with(EOPNOTSUPP);
}

EXPORTED struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *qp_init_attr)
{
    return qp_init_attr->qp_type == IBV_QPT_UD ? create_basic(pd, qp_init_attr)
                                               : fail_with(EOPNOTSUPP);
}

EXPORTED struct ibv_qp *efadv_create_driver_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr,
                                               uint32_t driver_qp_type)
{
    if (attr->qp_type != IBV_QPT_DRIVER)
        return fail_with(EINVAL);
    return driver_qp_type == EFADV_QP_DRIVER_TYPE_SRD ? create_basic(pd, attr)
                                                      : fail_with(EOPNOTSUPP);
}

EXPORTED struct ibv_qp *efadv_create_qp_ex(struct ibv_context *context,
                                           struct ibv_qp_init_attr_ex *attr,
                                           struct efadv_qp_init_attr *efa_attr, uint32_t inlen)
{
    if (attr->qp_type != IBV_QPT_DRIVER || inlen < sizeof(*efa_attr) || efa_attr->comp_mask ||
        efa_attr->reserved)
        return fail_with(EINVAL);
    if (efa_attr->driver_qp_type != EFADV_QP_DRIVER_TYPE_SRD ||
        !is_zero_beyond(efa_attr, sizeof(*efa_attr), inlen))
        return fail_with(EOPNOTSUPP);
    return create(context, attr, efa_attr->flags);
}

EXPORTED struct ibv_qp_ex *ibv_qp_to_qp_ex(struct ibv_qp *qp)
{
    struct qp *own = (struct qp *)qp;
    return own->operations ? &own->extended : NULL;
}

EXPORTED int ibv_destroy_qp(struct ibv_qp *qp)
{
    struct qp *own = (struct qp *)qp;
    const int error = link_destroy(qp->context, qp->handle);
    if (error)
        return error;
    set_life(own, 0);
    munmap(own->memory, qp_memory_size(own->attr.cap.max_recv_wr));
    free(own);
    return 0;
}

/* ibv_modify_qp(3)'s table for UD. SRD has the same, and a count of retries. */
static bool is_transition(const struct ibv_qp *qp, enum ibv_qp_state to, int mask)
{
    static const struct {
        enum ibv_qp_state from, to;
        int required, optional;
    } transitions[] = {
        {IBV_QPS_RESET, IBV_QPS_INIT, PLACE_ATTRIBUTES, 0},
        {IBV_QPS_INIT, IBV_QPS_INIT, 0, PLACE_ATTRIBUTES},
        {IBV_QPS_INIT, IBV_QPS_RTR, 0, IBV_QP_PKEY_INDEX | IBV_QP_QKEY},
        {IBV_QPS_RTR, IBV_QPS_RTS, IBV_QP_SQ_PSN,
         IBV_QP_CUR_STATE | IBV_QP_QKEY | IBV_QP_RNR_RETRY},
        {IBV_QPS_RTS, IBV_QPS_RTS, 0, IBV_QP_CUR_STATE | IBV_QP_QKEY},
        {IBV_QPS_RTS, IBV_QPS_SQD, 0, IBV_QP_EN_SQD_ASYNC_NOTIFY},
        {IBV_QPS_SQD, IBV_QPS_SQD, 0, IBV_QP_PKEY_INDEX | IBV_QP_QKEY},
        {IBV_QPS_SQD, IBV_QPS_RTS, 0, IBV_QP_CUR_STATE | IBV_QP_QKEY},
    };
    mask &= ~IBV_QP_STATE;
    if (to == IBV_QPS_RESET || to == IBV_QPS_ERR)
        return mask == 0 && (to == IBV_QPS_RESET || qp->state != IBV_QPS_RESET);
    if (mask & IBV_QP_RNR_RETRY && qp->qp_type == IBV_QPT_UD)
        return false;
    for (size_t i = 0; i < sizeof(transitions) / sizeof(*transitions); i++) {
        if (transitions[i].from == qp->state && transitions[i].to == to)
            return (mask & ~transitions[i].optional) == transitions[i].required;
    }
    return false;
}

EXPORTED int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    struct qp *own = (struct qp *)qp;
    struct ibv_qp_attr next = own->attr;
    next.qp_state = attr_mask & IBV_QP_STATE ? attr->qp_state : qp->state;
    next.qkey = attr_mask & IBV_QP_QKEY ? attr->qkey : next.qkey;
    next.sq_psn = attr_mask & IBV_QP_SQ_PSN ? attr->sq_psn : next.sq_psn;
    next.rnr_retry = attr_mask & IBV_QP_RNR_RETRY ? attr->rnr_retry : next.rnr_retry;
    if (attr_mask & ~MODIFIED_ATTRIBUTES || (attr_mask & IBV_QP_PKEY_INDEX && attr->pkey_index))
        return EOPNOTSUPP;
    if (!is_transition(qp, next.qp_state, attr_mask) || next.rnr_retry > RNR_FOREVER ||
        (attr_mask & IBV_QP_PORT && attr->port_num != 1))
        return EINVAL;

    const struct reply reply = link_ask(
        qp->context, (struct command){COMMAND_MODIFY_QP, qp->handle,
                                      .modify = {next.qp_state, next.qkey, next.rnr_retry}});
    if (reply.error)
        return reply.error;
    qp->state = next.cur_qp_state = next.qp_state;
    own->attr = next;
    if (reply.qp_life != own->life)
        set_life(own, reply.qp_life);
    return 0;
}

EXPORTED int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask,
                          struct ibv_qp_init_attr *init_attr)
{
    const struct qp *own = (struct qp *)qp;
    if (attr_mask & ~(QUERIED_ATTRIBUTES | IBV_QP_CAP))
        return EOPNOTSUPP;
    *attr = own->attr;
    *init_attr = (struct ibv_qp_init_attr){qp->qp_context, qp->send_cq, qp->recv_cq,     NULL,
                                           own->attr.cap,  qp->qp_type, own->signals_all};
    return 0;
}
