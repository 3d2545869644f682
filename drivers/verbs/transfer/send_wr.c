#include "drivers/verbs/transfer/send_wr.h"

#include "drivers/verbs/common/constants.h"

#include <inttypes.h>

static uint64_t send_op_flag(enum ibv_wr_opcode opcode)
{
    if (opcode == IBV_WR_ATOMIC_WRITE)
        return IBV_QP_EX_WITH_ATOMIC_WRITE;
    /* The older flags are numbered as their opcodes are. */
    return opcode <= IBV_WR_TSO ? UINT64_C(1) << opcode : 0;
}

/* The provider leaves the other builders NULL. */
static bool check_builders(struct call *call, const struct verbs_qp *qp,
                           const struct ibv_send_wr *chain)
{
    for (const struct ibv_send_wr *wr = chain; wr; wr = wr->next) {
        if (!(qp->send_ops_flags & send_op_flag(wr->opcode)))
            return call_misuse(call, "%s is not among the queue pair's send_ops_flags",
                               constant_name(&wr_opcodes, wr->opcode));
        if (wr->opcode == IBV_WR_ATOMIC_WRITE && wr->num_sge == 0)
            return call_misuse(call, "atomic_write needs `local`");
    }
    return true;
}

/* Returns whether a data setter must follow. */
static bool call_builder(struct ibv_qp_ex *qp, const struct ibv_send_wr *wr)
{
    switch (wr->opcode) {
    case IBV_WR_SEND_WITH_IMM:
        ibv_wr_send_imm(qp, wr->imm_data);
        return true;
    case IBV_WR_SEND_WITH_INV:
        ibv_wr_send_inv(qp, wr->invalidate_rkey);
        return true;
    case IBV_WR_RDMA_WRITE:
        ibv_wr_rdma_write(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
        return true;
    case IBV_WR_RDMA_WRITE_WITH_IMM:
        ibv_wr_rdma_write_imm(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr, wr->imm_data);
        return true;
    case IBV_WR_RDMA_READ:
        ibv_wr_rdma_read(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
        return true;
    case IBV_WR_ATOMIC_CMP_AND_SWP:
        ibv_wr_atomic_cmp_swp(qp, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr,
                              wr->wr.atomic.compare_add, wr->wr.atomic.swap);
        return true;
    case IBV_WR_ATOMIC_FETCH_AND_ADD:
        ibv_wr_atomic_fetch_add(qp, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr,
                                wr->wr.atomic.compare_add);
        return true;
#ifndef VERBS_BEFORE_44
    case IBV_WR_ATOMIC_WRITE:
        ibv_wr_atomic_write(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr,
                            (const void *)(uintptr_t)wr->sg_list->addr);
        return false;
#endif
    case IBV_WR_LOCAL_INV:
        ibv_wr_local_inv(qp, wr->invalidate_rkey);
        return false;
    case IBV_WR_BIND_MW:
        ibv_wr_bind_mw(qp, wr->bind_mw.mw, wr->bind_mw.rkey, &wr->bind_mw.bind_info);
        return false;
    case IBV_WR_TSO:
        ibv_wr_send_tso(qp, wr->tso.hdr, wr->tso.hdr_sz, wr->tso.mss);
        return true;
    default:
        ibv_wr_send(qp);
        return true;
    }
}

static void set_inline_data(struct call *call, struct ibv_qp_ex *qp, const struct ibv_send_wr *wr)
{
    struct ibv_data_buf *pieces = call_alloc(call, wr->num_sge + 1, sizeof(*pieces));

    for (int i = 0; i < wr->num_sge; i++)
        pieces[i] =
            (struct ibv_data_buf){(void *)(uintptr_t)wr->sg_list[i].addr, wr->sg_list[i].length};
    if (wr->num_sge == 1)
        ibv_wr_set_inline_data(qp, pieces->addr, pieces->length);
    else
        ibv_wr_set_inline_data_list(qp, wr->num_sge, pieces);
}

static void set_data(struct call *call, struct ibv_qp_ex *qp, const struct ibv_send_wr *wr)
{
    const bool is_inline = wr->send_flags & IBV_SEND_INLINE;

    TRACE("ibv_wr_set_%s%s(%p, %d entries)", is_inline ? "inline_data" : "sge",
          wr->num_sge == 1 ? "" : "_list", (void *)qp, wr->num_sge);
    if (is_inline)
        set_inline_data(call, qp, wr);
    else if (wr->num_sge == 1)
        ibv_wr_set_sge(qp, wr->sg_list->lkey, wr->sg_list->addr, wr->sg_list->length);
    else
        ibv_wr_set_sge_list(qp, wr->num_sge, wr->sg_list);
}

static void build(struct call *call, struct ibv_qp_ex *qp, const struct ibv_send_wr *wr)
{
    qp->wr_id = wr->wr_id;
    qp->wr_flags = wr->send_flags;
    TRACE("ibv_wr builder for %s(%p, wr_id %" PRIu64 ", wr_flags %#x)",
          constant_name(&wr_opcodes, wr->opcode), (void *)qp, wr->wr_id, wr->send_flags);

    const bool has_data = call_builder(qp, wr);
    if (qp->qp_base.qp_type == IBV_QPT_UD)
        ibv_wr_set_ud_addr(qp, wr->wr.ud.ah, wr->wr.ud.remote_qpn, wr->wr.ud.remote_qkey);
    else if (qp->qp_base.qp_type == IBV_QPT_XRC_SEND)
        ibv_wr_set_xrc_srqn(qp, wr->qp_type.xrc.remote_srqn);
    if (has_data)
        set_data(call, qp, wr);
}

bool post_through_wr(struct call *call, const struct verbs_qp *qp, const struct ibv_send_wr *chain,
                     bool abandon)
{
    if (!check_builders(call, qp, chain))
        return false;

    struct ibv_qp_ex *extended = ibv_qp_to_qp_ex(qp->qp);
    if (!extended)
        return call_fail(call, "ibv_qp_to_qp_ex gave NULL for a queue pair with send_ops_flags");
    TRACE("ibv_wr_start(%p)", (void *)extended);
    ibv_wr_start(extended);
    for (const struct ibv_send_wr *wr = chain; wr; wr = wr->next)
        build(call, extended, wr);
    if (abandon) {
        TRACE("ibv_wr_abort(%p)", (void *)extended);
        ibv_wr_abort(extended);
        return true;
    }
    return verbs_returned(call, CLEAN(ibv_wr_complete(extended)), "ibv_wr_complete", "%p",
                          (void *)extended);
}
