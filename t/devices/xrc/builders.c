#include "t/devices/xrc/builders.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    MOST_ENTRIES = 32,
    MOST_INLINE = 1024,
};

enum setter {
    SET_DATA = 1,
    SET_SRQN = 2,
};

struct built {
    struct ibv_send_wr wr;
    unsigned int awaited; /* enum setter */
    struct ibv_sge entries[MOST_ENTRIES];
    char bytes[MOST_INLINE];
    struct built *prev, *next;
};

static struct {
    const struct ibv_qp_ex *qp;
    struct built *requests;
    int error;
} batch;

static void spoil(const char *rule)
{
    batch.error = refuse(EINVAL, rule);
}

static void start(struct ibv_qp_ex *qp)
{
    if (batch.qp)
        spoil("ibv_wr_start inside a batch");
    batch.qp = qp;
}

static void abandon(struct ibv_qp_ex *qp)
{
    (void)qp;
    for (struct built *one = batch.requests, *next; one; one = next) {
        next = one->next;
        free(one);
    }
    memset(&batch, 0, sizeof(batch));
}

static int finish(struct ibv_qp_ex *qp)
{
    struct ibv_send_wr *bad_wr;

    if (batch.qp != qp)
        spoil("ibv_wr_complete without ibv_wr_start");
    for (struct built *one = batch.requests; one; one = one->next) {
        if (one->awaited)
            spoil(one->awaited & SET_SRQN ? "a request lacks ibv_wr_set_xrc_srqn"
                                          : "a request lacks its data setter");
        one->wr.next = one->next ? &one->next->wr : NULL;
    }

    int error = batch.error;
    if (!error && batch.requests)
        error = ibv_post_send(&qp->qp_base, &batch.requests->wr, &bad_wr);
    abandon(qp);
    return error;
}

static struct ibv_send_wr *build(const struct ibv_qp_ex *qp, enum ibv_wr_opcode opcode)
{
    struct built *one = allocate(sizeof(*one));

    if (batch.qp != qp)
        spoil("a builder outside a batch");
    one->wr.wr_id = qp->wr_id;
    one->wr.opcode = opcode;
    one->wr.send_flags = qp->wr_flags & ~IBV_SEND_INLINE;
    one->wr.sg_list = one->entries;
    if (opcode != IBV_WR_BIND_MW && opcode != IBV_WR_LOCAL_INV)
        one->awaited = SET_DATA | SET_SRQN;
    DL_APPEND(batch.requests, one);
    return &one->wr;
}

static void build_send(struct ibv_qp_ex *qp)
{
    build(qp, IBV_WR_SEND);
}

static void build_send_imm(struct ibv_qp_ex *qp, __be32 imm_data)
{
    build(qp, IBV_WR_SEND_WITH_IMM)->imm_data = imm_data;
}

static void build_send_inv(struct ibv_qp_ex *qp, uint32_t rkey)
{
    build(qp, IBV_WR_SEND_WITH_INV)->invalidate_rkey = rkey;
}

static void build_local_inv(struct ibv_qp_ex *qp, uint32_t rkey)
{
    build(qp, IBV_WR_LOCAL_INV)->invalidate_rkey = rkey;
}

static struct ibv_send_wr *aim(struct ibv_send_wr *wr, uint32_t rkey, uint64_t address)
{
    wr->wr.rdma.rkey = rkey;
    wr->wr.rdma.remote_addr = address;
    return wr;
}

static void build_write(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address)
{
    aim(build(qp, IBV_WR_RDMA_WRITE), rkey, address);
}

static void build_write_imm(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address, __be32 imm_data)
{
    aim(build(qp, IBV_WR_RDMA_WRITE_WITH_IMM), rkey, address)->imm_data = imm_data;
}

static void build_read(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address)
{
    aim(build(qp, IBV_WR_RDMA_READ), rkey, address);
}

static void aim_atomic(struct ibv_send_wr *wr, uint32_t rkey, uint64_t address,
                       uint64_t compare_add, uint64_t swap)
{
    wr->wr.atomic.rkey = rkey;
    wr->wr.atomic.remote_addr = address;
    wr->wr.atomic.compare_add = compare_add;
    wr->wr.atomic.swap = swap;
}

static void build_swap(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address, uint64_t compare,
                       uint64_t swap)
{
    aim_atomic(build(qp, IBV_WR_ATOMIC_CMP_AND_SWP), rkey, address, compare, swap);
}

static void build_add(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address, uint64_t add)
{
    aim_atomic(build(qp, IBV_WR_ATOMIC_FETCH_AND_ADD), rkey, address, add, 0);
}

static void build_bind(struct ibv_qp_ex *qp, struct ibv_mw *mw, uint32_t rkey,
                       const struct ibv_mw_bind_info *bind_info)
{
    struct ibv_send_wr *wr = build(qp, IBV_WR_BIND_MW);

    wr->bind_mw.mw = mw;
    wr->bind_mw.rkey = rkey;
    wr->bind_mw.bind_info = *bind_info;
}

/* The last request, or NULL if it does not take this setter now. */
static struct built *settable(const struct ibv_qp_ex *qp, enum setter setter)
{
    struct built *last = batch.qp == qp && batch.requests ? batch.requests->prev : NULL;

    if (last && last->awaited & setter) {
        last->awaited &= ~setter;
        return last;
    }
    spoil("a setter that the request does not take, or has had");
    return NULL;
}

static void set_srqn(struct ibv_qp_ex *qp, uint32_t srqn)
{
    struct built *last = settable(qp, SET_SRQN);

    if (last)
        last->wr.qp_type.xrc.remote_srqn = srqn;
}

static void set_sge_list(struct ibv_qp_ex *qp, size_t count, const struct ibv_sge *list)
{
    struct built *last = settable(qp, SET_DATA);

    if (count > MOST_ENTRIES)
        spoil("too many entries");
    else if (last)
        for (; (size_t)last->wr.num_sge < count; last->wr.num_sge++)
            last->entries[last->wr.num_sge] = list[last->wr.num_sge];
}

static void set_sge(struct ibv_qp_ex *qp, uint32_t lkey, uint64_t address, uint32_t length)
{
    set_sge_list(qp, 1, &(struct ibv_sge){address, length, lkey});
}

static void set_inline_list(struct ibv_qp_ex *qp, size_t count, const struct ibv_data_buf *list)
{
    struct built *last = settable(qp, SET_DATA);
    size_t length = 0;

    if (!last)
        return;
    for (size_t i = 0; i < count; length += list[i++].length) {
        if (list[i].length > MOST_INLINE - length) {
            spoil("too many inline bytes");
            return;
        }
        memcpy(last->bytes + length, list[i].addr, list[i].length);
    }
    last->entries[0] = (struct ibv_sge){.addr = (uintptr_t)last->bytes, .length = length};
    last->wr.num_sge = 1;
    last->wr.send_flags |= IBV_SEND_INLINE;
}

static void set_inline(struct ibv_qp_ex *qp, void *address, size_t length)
{
    set_inline_list(qp, 1, &(struct ibv_data_buf){address, length});
}

static void set_ud_addr(struct ibv_qp_ex *qp, struct ibv_ah *ah, uint32_t qpn, uint32_t qkey)
{
    (void)qp, (void)ah, (void)qpn, (void)qkey;
    spoil("ibv_wr_set_ud_addr on XRC");
}

void builders_install(struct ibv_qp *qp, uint64_t send_ops_flags)
{
    struct ibv_qp_ex *extended = (struct ibv_qp_ex *)qp;

#define OFFER(flag, member, function)                                                              \
    (extended->member = send_ops_flags & IBV_QP_EX_WITH_##flag ? (function) : NULL)
    OFFER(SEND, wr_send, build_send);
    OFFER(SEND_WITH_IMM, wr_send_imm, build_send_imm);
    OFFER(SEND_WITH_INV, wr_send_inv, build_send_inv);
    OFFER(LOCAL_INV, wr_local_inv, build_local_inv);
    OFFER(RDMA_WRITE, wr_rdma_write, build_write);
    OFFER(RDMA_WRITE_WITH_IMM, wr_rdma_write_imm, build_write_imm);
    OFFER(RDMA_READ, wr_rdma_read, build_read);
    OFFER(ATOMIC_CMP_AND_SWP, wr_atomic_cmp_swp, build_swap);
    OFFER(ATOMIC_FETCH_AND_ADD, wr_atomic_fetch_add, build_add);
    OFFER(BIND_MW, wr_bind_mw, build_bind);
#undef OFFER
    extended->wr_set_xrc_srqn = set_srqn;
    extended->wr_set_ud_addr = set_ud_addr;
    extended->wr_set_sge = set_sge;
    extended->wr_set_sge_list = set_sge_list;
    extended->wr_set_inline_data = set_inline;
    extended->wr_set_inline_data_list = set_inline_list;
    extended->wr_start = start;
    extended->wr_complete = finish;
    extended->wr_abort = abandon;
}
