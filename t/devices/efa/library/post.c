#include "t/devices/efa/library/post.h"

#include "t/devices/efa/library/link.h"

#include <string.h>

static int check_send(const struct qp *qp, unsigned int flags)
{
    const enum ibv_qp_state state = qp->extended.qp_base.state;
    if ((state != IBV_QPS_RTS && state != IBV_QPS_SQD) ||
        flags & ~(IBV_SEND_SIGNALED | IBV_SEND_INLINE) ||
        !(flags & IBV_SEND_SIGNALED || qp->signals_all))
        return EINVAL;
    return qp->send_queue.outstanding + qp->staged < qp->attr.cap.max_send_wr ? 0 : ENOMEM;
}

static struct send_entry *staged_entry(const struct qp *qp, uint32_t index)
{
    return &qp->memory->sends[(qp->memory->send_ring.produced + index) % MAX_SEND_WR];
}

static void stage(struct qp *qp, unsigned int flags, struct send_entry entry)
{
    if (!qp->staging_error)
        qp->staging_error = check_send(qp, flags);
    if (!qp->staging_error)
        *staged_entry(qp, qp->staged++) = entry;
}

/* The request that a setter is for. NULL if the batch has failed, as it does unless `is_valid`. */
static struct send_entry *settable(struct qp *qp, bool is_valid)
{
    if (!qp->staging_error && (!qp->staged || !is_valid))
        qp->staging_error = EINVAL;
    return qp->staging_error ? NULL : staged_entry(qp, qp->staged - 1);
}

static bool is_staging_send(const struct qp *qp)
{
    return qp->staged && staged_entry(qp, qp->staged - 1)->operation == OPERATION_SEND;
}

static void set_sge_list(struct ibv_qp_ex *extended, size_t count, const struct ibv_sge *list)
{
    struct qp *qp = (struct qp *)extended;
    struct send_entry *entry =
        settable(qp, count <= (is_staging_send(qp) ? qp->attr.cap.max_send_sge : 1));
    if (!entry)
        return;
    for (entry->count = 0; entry->count < count; entry->count++)
        entry->segments[entry->count] = list[entry->count];
}

static void set_sge(struct ibv_qp_ex *qp, uint32_t lkey, uint64_t addr, uint32_t length)
{
    set_sge_list(qp, 1, &(struct ibv_sge){addr, length, lkey});
}

static void set_inline_data_list(struct ibv_qp_ex *extended, size_t count,
                                 const struct ibv_data_buf *list)
{
    struct qp *qp = (struct qp *)extended;
    struct send_entry *entry = settable(qp, is_staging_send(qp));
    if (!entry)
        return;
    entry->is_inline = true;
    for (const struct ibv_data_buf *piece = list; piece < list + count; piece++) {
        if (!settable(qp, piece->length <= qp->attr.cap.max_inline_data - entry->count))
            return;
        if (piece->length)
            memcpy(entry->bytes + entry->count, piece->addr, piece->length);
        entry->count += piece->length;
    }
}

static void set_inline_data(struct ibv_qp_ex *qp, void *addr, size_t length)
{
    set_inline_data_list(qp, 1, &(struct ibv_data_buf){addr, length});
}

static void set_ud_addr(struct ibv_qp_ex *qp, struct ibv_ah *ah, uint32_t qpn, uint32_t qkey)
{
    struct send_entry *entry = settable((struct qp *)qp, ah != NULL);
    if (!entry || !ah)
        return;
    entry->ah_pd = ah->pd->handle;
    entry->ah_number = ((struct ah *)ah)->device;
    entry->remote_qpn = qpn;
    entry->remote_qkey = qkey;
}

static void build(struct ibv_qp_ex *qp, enum operation operation, uint32_t rkey, uint64_t addr,
                  const __be32 *imm_data)
{
    stage((struct qp *)qp, qp->wr_flags,
          (struct send_entry){.wr_id = qp->wr_id,
                              .operation = operation,
                              .rkey = rkey,
                              .remote_addr = addr,
                              .imm_data = imm_data ? *imm_data : 0,
                              .has_imm = imm_data != NULL});
}

static void build_send(struct ibv_qp_ex *qp)
{
    build(qp, OPERATION_SEND, 0, 0, NULL);
}

static void build_send_imm(struct ibv_qp_ex *qp, __be32 imm_data)
{
    build(qp, OPERATION_SEND, 0, 0, &imm_data);
}

static void build_read(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t addr)
{
    build(qp, OPERATION_READ, rkey, addr, NULL);
}

static void build_write(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t addr)
{
    build(qp, OPERATION_WRITE, rkey, addr, NULL);
}

static void build_write_imm(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t addr, __be32 imm_data)
{
    build(qp, OPERATION_WRITE, rkey, addr, &imm_data);
}

static void start_batch(struct ibv_qp_ex *extended)
{
    struct qp *qp = (struct qp *)extended;
    pthread_mutex_lock(&qp->send_queue.lock);
    qp->staged = 0;
    qp->staging_error = 0;
}

static void abort_batch(struct ibv_qp_ex *qp)
{
    pthread_mutex_unlock(&((struct qp *)qp)->send_queue.lock);
}

static void submit(struct qp *qp, uint32_t count)
{
    struct ring *ring = &qp->memory->send_ring;
    qp->send_queue.outstanding += count;
    ring->produced += count;
    if (count && atomic_exchange(&ring->armed, false))
        link_ring_doorbell(&qp->extended.qp_base);
    pthread_mutex_unlock(&qp->send_queue.lock);
}

/* ibv_wr_post(3): after an error, none of the batch is posted. */
static int complete_batch(struct ibv_qp_ex *extended)
{
    struct qp *qp = (struct qp *)extended;
    const int error = qp->staging_error;
    submit(qp, error ? 0 : qp->staged);
    return error;
}

void post_prepare(struct qp *qp)
{
    struct ibv_qp_ex *extended = &qp->extended;
    const uint64_t operations = qp->operations;
    pthread_mutex_init(&qp->send_queue.lock, NULL);
    pthread_mutex_init(&qp->recv_queue.lock, NULL);
    extended->wr_start = start_batch;
    extended->wr_complete = complete_batch;
    extended->wr_abort = abort_batch;
    extended->wr_set_sge = set_sge;
    extended->wr_set_sge_list = set_sge_list;
    extended->wr_set_inline_data = set_inline_data;
    extended->wr_set_inline_data_list = set_inline_data_list;
    extended->wr_set_ud_addr = set_ud_addr;
    extended->wr_send = operations & IBV_QP_EX_WITH_SEND ? build_send : NULL;
    extended->wr_send_imm = operations & IBV_QP_EX_WITH_SEND_WITH_IMM ? build_send_imm : NULL;
    extended->wr_rdma_read = operations & IBV_QP_EX_WITH_RDMA_READ ? build_read : NULL;
    extended->wr_rdma_write = operations & IBV_QP_EX_WITH_RDMA_WRITE ? build_write : NULL;
    extended->wr_rdma_write_imm =
        operations & IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM ? build_write_imm : NULL;
}

/* RDMA is only in the extended interface. */
static int stage_request(struct qp *qp, const struct ibv_send_wr *wr)
{
    const bool has_imm = wr->opcode == IBV_WR_SEND_WITH_IMM;
    if ((wr->opcode != IBV_WR_SEND && !has_imm) || wr->num_sge < 0)
        return EINVAL;
    stage(qp, wr->send_flags,
          (struct send_entry){
              .wr_id = wr->wr_id, .imm_data = has_imm ? wr->imm_data : 0, .has_imm = has_imm});
    set_ud_addr(&qp->extended, wr->wr.ud.ah, wr->wr.ud.remote_qpn, wr->wr.ud.remote_qkey);
    if (!(wr->send_flags & IBV_SEND_INLINE))
        set_sge_list(&qp->extended, wr->num_sge, wr->sg_list);
    for (int i = 0; wr->send_flags & IBV_SEND_INLINE && i < wr->num_sge; i++)
        set_inline_data(&qp->extended, (void *)(uintptr_t)wr->sg_list[i].addr,
                        wr->sg_list[i].length);
    return qp->staging_error;
}

int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr)
{
    struct qp *own = (struct qp *)qp;
    uint32_t count = 0;
    int error = 0;
    start_batch(&own->extended);
    for (; wr && (error = stage_request(own, wr)) == 0; wr = wr->next)
        count++;
    submit(own, count);
    if (error)
        *bad_wr = wr;
    return error;
}

static int post_one_receive(struct qp *qp, const struct ibv_recv_wr *wr)
{
    const enum ibv_qp_state state = qp->extended.qp_base.state;
    const struct ibv_qp_cap *cap = &qp->attr.cap;
    struct ring *ring = &qp->memory->recv_ring;
    if (state == IBV_QPS_RESET || state == IBV_QPS_ERR || (uint32_t)wr->num_sge > cap->max_recv_sge)
        return EINVAL;
    if (qp->recv_queue.outstanding == cap->max_recv_wr)
        return ENOMEM;
    struct recv_entry *entry = &qp->memory->recvs[ring->produced % cap->max_recv_wr];
    entry->wr_id = wr->wr_id;
    for (entry->count = 0; entry->count < (uint32_t)wr->num_sge; entry->count++)
        entry->segments[entry->count] = wr->sg_list[entry->count];
    qp->recv_queue.outstanding++;
    ring->produced++;
    return 0;
}

int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad_wr)
{
    struct qp *own = (struct qp *)qp;
    int error = 0;
    pthread_mutex_lock(&own->recv_queue.lock);
    while (wr && (error = post_one_receive(own, wr)) == 0)
        wr = wr->next;
    pthread_mutex_unlock(&own->recv_queue.lock);
    if (error)
        *bad_wr = wr;
    return error;
}
