/* What they refuse to make, change and query. */
#include "t/verbs/unseen/unseen.h"

#undef ibv_reg_mr
#undef ibv_reg_mr_iova

enum {
    DATAGRAM_QUERY = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY | IBV_QP_SQ_PSN |
                     IBV_QP_CAP | IBV_QP_RNR_RETRY,
    DATAGRAM_CHANGE =
        (DATAGRAM_QUERY & ~IBV_QP_CAP) | IBV_QP_CUR_STATE | IBV_QP_EN_SQD_ASYNC_NOTIFY,
    TIMER_BITS = 31,
    COUNT_BITS = 7,
    MOST_DOUBLED = 1 << 16,
};

static struct verbs_context real;

static bool region_is_refused(size_t length, unsigned int access)
{
    const unsigned int refused =
        (lacks(NO_ATOMICS) ? IBV_ACCESS_REMOTE_ATOMIC : 0) |
        (lacks(NO_WINDOWS) ? IBV_ACCESS_MW_BIND : 0) |
        (lacks(NO_REMOTE_ACCESS) ? IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ : 0);

    errno = access & refused ? unseen()->refusal : EINVAL;
    return (access & refused) || exceeds(length, unseen()->max_mr_size);
}

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access)
{
    if (region_is_refused(length, access))
        return NULL;
    return REAL(ibv_reg_mr, ABI)(pd, addr, length, access);
}

struct ibv_mr *ibv_reg_mr_iova2(struct ibv_pd *pd, void *addr, size_t length, uint64_t iova,
                                unsigned int access)
{
    if (region_is_refused(length, access))
        return NULL;
    return REAL(ibv_reg_mr_iova2, "IBVERBS_1.8")(pd, addr, length, iova, access);
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe, void *cq_context,
                             struct ibv_comp_channel *channel, int comp_vector)
{
    if (exceeds(cqe, unseen()->max_cqe))
        return refuse(EINVAL);
    if (channel && lacks(NO_CQ_EVENTS))
        return refuse(EOPNOTSUPP);
    return REAL(ibv_create_cq, ABI)(context, cqe, cq_context, channel, comp_vector);
}

static struct ibv_cq_ex *create_cq_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr)
{
    if (exceeds(attr->cqe, unseen()->max_cqe))
        return refuse(EINVAL);
    return lacks(NO_EXTENDED_CQ) ? refuse(EOPNOTSUPP) : real.create_cq_ex(context, attr);
}

int ibv_resize_cq(struct ibv_cq *cq, int cqe)
{
    if (lacks(NO_RESIZE))
        return EOPNOTSUPP;
    return exceeds(cqe, unseen()->max_cqe) ? EINVAL : REAL(ibv_resize_cq, ABI)(cq, cqe);
}

static uint32_t really(uint32_t depth)
{
    return unseen()->rounds_up && depth <= MOST_DOUBLED ? 2 * depth : depth;
}

static uint32_t as_reported(uint32_t depth)
{
    CLAMP(depth, unseen()->max_wr);
    return unseen()->rounds_up ? depth / 2 : depth;
}

static int srq_error(const struct ibv_srq_attr *attr)
{
    if (lacks(NO_SRQ))
        return EOPNOTSUPP;
    return exceeds(attr->max_wr, unseen()->max_wr) || exceeds(attr->max_sge, unseen()->max_sge)
               ? EINVAL
               : 0;
}

/* A query goes on showing the true size. */
struct ibv_srq *ibv_create_srq(struct ibv_pd *pd, struct ibv_srq_init_attr *srq_init_attr)
{
    struct ibv_srq_attr *attr = &srq_init_attr->attr;

    if (srq_error(attr))
        return refuse(srq_error(attr));
    attr->max_wr = really(attr->max_wr);

    struct ibv_srq *srq = REAL(ibv_create_srq, ABI)(pd, srq_init_attr);
    attr->max_wr = as_reported(attr->max_wr);
    return srq;
}

int ibv_modify_srq(struct ibv_srq *srq, struct ibv_srq_attr *srq_attr, int srq_attr_mask)
{
    if ((srq_attr_mask & IBV_SRQ_MAX_WR && exceeds(srq_attr->max_wr, unseen()->max_wr)) ||
        (srq_attr_mask & IBV_SRQ_LIMIT && exceeds(srq_attr->srq_limit, unseen()->max_wr)))
        return EINVAL;
    return REAL(ibv_modify_srq, ABI)(srq, srq_attr, srq_attr_mask);
}

/* Checks what is asked for, and turns it into what Soft-RoCE is asked for. Sets errno if not. */
static bool admit_qp(enum ibv_qp_type type, struct ibv_qp_cap *cap)
{
    const struct unseen *device = unseen();

    errno = device->refusal;
    if ((type == IBV_QPT_RC && lacks(NO_RC)) || (type == IBV_QPT_UC && lacks(NO_UC)) ||
        (type == IBV_QPT_UD && lacks(NO_UD)))
        return false;
    errno = EINVAL;
    if (exceeds(cap->max_send_wr, device->max_wr) || exceeds(cap->max_recv_wr, device->max_wr) ||
        exceeds(cap->max_send_sge, device->max_sge) ||
        exceeds(cap->max_recv_sge, device->max_sge) ||
        exceeds(cap->max_inline_data, device->max_inline) ||
        (cap->max_inline_data && lacks(NO_INLINE)))
        return false;
    cap->max_send_wr = really(cap->max_send_wr);
    cap->max_recv_wr = really(cap->max_recv_wr);
    return true;
}

static void report_cap(struct ibv_qp_cap *cap)
{
    cap->max_send_wr = as_reported(cap->max_send_wr);
    cap->max_recv_wr = as_reported(cap->max_recv_wr);
    CLAMP(cap->max_send_sge, unseen()->max_sge);
    CLAMP(cap->max_recv_sge, unseen()->max_sge);
    CLAMP(cap->max_inline_data, unseen()->max_inline);
    if (lacks(NO_INLINE))
        cap->max_inline_data = 0;
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *qp_init_attr)
{
    if (!admit_qp(qp_init_attr->qp_type, &qp_init_attr->cap))
        return NULL;

    struct ibv_qp *qp = REAL(ibv_create_qp, ABI)(pd, qp_init_attr);
    report_cap(&qp_init_attr->cap);
    return qp;
}

static struct ibv_qp *create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr)
{
    const uint64_t refused =
        (lacks(NO_READS) ? IBV_QP_EX_WITH_RDMA_READ : 0) |
        (lacks(NO_IMMEDIATE) ? IBV_QP_EX_WITH_SEND_WITH_IMM | IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM
                             : 0);

    if (!admit_qp(attr->qp_type, &attr->cap))
        return NULL;
    if (lacks(NO_EXTENDED_QP) || attr->send_ops_flags & refused)
        return refuse(EOPNOTSUPP);

    struct ibv_qp *qp = real.create_qp_ex(context, attr);
    report_cap(&attr->cap);
    return qp;
}

static bool too_many_reads(unsigned int depth)
{
    return lacks(NO_READS) ? depth > 0 : exceeds(depth, unseen()->max_rd_atom);
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    struct ibv_qp_attr fitted = *attr;

    if (lacks(NO_IB_TRANSPORT) && attr_mask & ~DATAGRAM_CHANGE)
        return EOPNOTSUPP;
    if ((lacks(NO_SQD) && attr_mask & IBV_QP_STATE && attr->qp_state == IBV_QPS_SQD) ||
        (attr_mask & IBV_QP_MAX_QP_RD_ATOMIC && too_many_reads(attr->max_rd_atomic)) ||
        (attr_mask & IBV_QP_MAX_DEST_RD_ATOMIC && too_many_reads(attr->max_dest_rd_atomic)))
        return EINVAL;
    if (unseen()->rounds_up) {
        fitted.timeout &= TIMER_BITS;
        fitted.min_rnr_timer &= TIMER_BITS;
        fitted.retry_cnt &= COUNT_BITS;
        fitted.rnr_retry &= COUNT_BITS;
    }
    return REAL(ibv_modify_qp, ABI)(qp, &fitted, attr_mask);
}

int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask,
                 struct ibv_qp_init_attr *init_attr)
{
    if (lacks(NO_IB_TRANSPORT) && attr_mask & ~DATAGRAM_QUERY)
        return EOPNOTSUPP;

    const int error = REAL(ibv_query_qp, ABI)(qp, attr, attr_mask, init_attr);
    report_cap(&attr->cap);
    report_cap(&init_attr->cap);
    return error;
}

int ibv_attach_mcast(struct ibv_qp *qp, const union ibv_gid *gid, uint16_t lid)
{
    return lacks(NO_MULTICAST) ? EOPNOTSUPP : REAL(ibv_attach_mcast, ABI)(qp, gid, lid);
}

void hook_objects(struct verbs_context *context)
{
    real = *context;
    context->create_cq_ex = create_cq_ex;
    context->create_qp_ex = create_qp_ex;
    if (lacks(NO_SRQ) || unseen()->max_wr)
        context->create_srq_ex = NULL;
    if (lacks(NO_WINDOWS))
        context->context.ops.alloc_mw = NULL;
}
