#include "t/devices/efa/library/poll.h"

#include "t/devices/efa/library/link.h"

static enum ibv_wc_status verbs_status(enum status status)
{
    static const enum ibv_wc_status statuses[] = {
        [STATUS_OK] = IBV_WC_SUCCESS,
        [STATUS_FLUSHED] = IBV_WC_WR_FLUSH_ERR,
        [STATUS_INVALID_AH] = IBV_WC_LOC_QP_OP_ERR,
        [STATUS_INVALID_LKEY] = IBV_WC_LOC_PROT_ERR,
        [STATUS_LOCAL_LENGTH] = IBV_WC_LOC_LEN_ERR,
        [STATUS_REMOTE_ADDRESS] = IBV_WC_REM_ACCESS_ERR,
        [STATUS_REMOTE_QPN] = IBV_WC_REM_INV_RD_REQ_ERR,
        [STATUS_REMOTE_RNR] = IBV_WC_RNR_RETRY_EXC_ERR,
        [STATUS_REMOTE_LENGTH] = IBV_WC_REM_INV_REQ_ERR,
        [STATUS_REMOTE_BAD] = IBV_WC_BAD_RESP_ERR,
        [STATUS_UNKNOWN_PEER] = IBV_WC_REM_OP_ERR,
    };
    return statuses[status];
}

/* Makes the next completion current. Those of a queue pair that is gone or was reset are lost. */
static int advance(struct cq *cq)
{
    struct ring *ring = &cq->memory->ring;
    if (cq->memory->overrun && atomic_exchange(&cq->memory->overrun, false))
        return EOVERFLOW;
    while (ring->consumed != ring->produced) {
        const struct cq_entry *entry = &cq->current;
        cq->current = cq->memory->entries[ring->consumed % cq->verbs.cqe];
        ring->consumed++;
        struct qp *qp = context_of(cq->verbs.context)->qps[entry->qp_num];
        if (!qp || qp->life != entry->qp_life)
            continue;
        if (!entry->is_unsolicited)
            (entry->is_receive ? &qp->recv_queue : &qp->send_queue)->outstanding--;
        cq->extended.wr_id = entry->wr_id;
        cq->extended.status = verbs_status(entry->status);
        return 0;
    }
    return ENOENT;
}

static int start_poll(struct ibv_cq_ex *extended, struct ibv_poll_cq_attr *attr)
{
    struct cq *cq = (struct cq *)extended;
    if (attr->comp_mask)
        return EINVAL;
    pthread_mutex_lock(&cq->poll_lock);
    const int error = advance(cq);
    if (error)
        pthread_mutex_unlock(&cq->poll_lock);
    return error;
}

static int next_poll(struct ibv_cq_ex *cq)
{
    return advance((struct cq *)cq);
}

static void end_poll(struct ibv_cq_ex *cq)
{
    pthread_mutex_unlock(&((struct cq *)cq)->poll_lock);
}

static const struct cq_entry *current(const struct ibv_cq_ex *cq)
{
    return &((const struct cq *)cq)->current;
}

/* libefa reports a read as a send. */
static enum ibv_wc_opcode read_opcode(struct ibv_cq_ex *cq)
{
    const bool is_write = current(cq)->operation == OPERATION_WRITE;
    if (current(cq)->is_receive)
        return is_write ? IBV_WC_RECV_RDMA_WITH_IMM : IBV_WC_RECV;
    return is_write ? IBV_WC_RDMA_WRITE : IBV_WC_SEND;
}

static uint32_t read_vendor_err(struct ibv_cq_ex *cq)
{
    return current(cq)->status;
}

static unsigned int read_wc_flags(struct ibv_cq_ex *cq)
{
    return current(cq)->has_imm ? IBV_WC_WITH_IMM : 0;
}

static uint32_t read_byte_len(struct ibv_cq_ex *cq)
{
    return current(cq)->length;
}

static __be32 read_imm_data(struct ibv_cq_ex *cq)
{
    return current(cq)->imm_data;
}

static uint32_t read_qp_num(struct ibv_cq_ex *cq)
{
    return current(cq)->qp_num;
}

static uint32_t read_src_qp(struct ibv_cq_ex *cq)
{
    return current(cq)->source_qpn;
}

/* The number of the receiver's address handle for the sender. */
static uint32_t read_slid(struct ibv_cq_ex *cq)
{
    return current(cq)->is_source_known ? current(cq)->source_device : NO_AH;
}

static uint8_t read_zero(struct ibv_cq_ex *cq)
{
    (void)cq;
    return 0;
}

static int read_sgid(struct efadv_cq *efadv, union ibv_gid *sgid)
{
    const struct cq_entry *entry = &OWNER(efadv, struct cq, efadv)->current;
    if (!entry->is_receive || entry->is_source_known)
        return -ENOENT;
    *sgid = gid_of_device(entry->source_device);
    return 0;
}

static bool is_unsolicited(struct efadv_cq *efadv)
{
    return OWNER(efadv, struct cq, efadv)->current.is_unsolicited;
}

void cq_set_readers(struct cq *cq, uint64_t wc_flags, uint64_t efa_wc_flags)
{
    struct ibv_cq_ex *extended = &cq->extended;
    extended->start_poll = start_poll;
    extended->next_poll = next_poll;
    extended->end_poll = end_poll;
    extended->read_opcode = read_opcode;
    extended->read_vendor_err = read_vendor_err;
    extended->read_wc_flags = read_wc_flags;
    extended->read_byte_len = wc_flags & IBV_WC_EX_WITH_BYTE_LEN ? read_byte_len : NULL;
    extended->read_imm_data = wc_flags & IBV_WC_EX_WITH_IMM ? read_imm_data : NULL;
    extended->read_qp_num = wc_flags & IBV_WC_EX_WITH_QP_NUM ? read_qp_num : NULL;
    extended->read_src_qp = wc_flags & IBV_WC_EX_WITH_SRC_QP ? read_src_qp : NULL;
    extended->read_slid = wc_flags & IBV_WC_EX_WITH_SLID ? read_slid : NULL;
    extended->read_sl = wc_flags & IBV_WC_EX_WITH_SL ? read_zero : NULL;
    extended->read_dlid_path_bits = wc_flags & IBV_WC_EX_WITH_DLID_PATH_BITS ? read_zero : NULL;
    cq->efadv.wc_read_sgid = efa_wc_flags & EFADV_WC_EX_WITH_SGID ? read_sgid : NULL;
    cq->efadv.wc_is_unsolicited =
        efa_wc_flags & EFADV_WC_EX_WITH_IS_UNSOLICITED ? is_unsolicited : NULL;
}

static struct ibv_wc whole_completion(struct ibv_cq_ex *cq)
{
    return (struct ibv_wc){
        .wr_id = cq->wr_id,
        .status = cq->status,
        .opcode = read_opcode(cq),
        .vendor_err = read_vendor_err(cq),
        .byte_len = read_byte_len(cq),
        .imm_data = read_imm_data(cq),
        .qp_num = read_qp_num(cq),
        .src_qp = read_src_qp(cq),
        .wc_flags = read_wc_flags(cq),
        .slid = read_slid(cq),
    };
}

int cq_poll(struct ibv_cq *cq, int num_entries, struct ibv_wc *wc)
{
    struct cq *own = (struct cq *)cq;
    int count = 0;
    int error = 0;
    pthread_mutex_lock(&own->poll_lock);
    while (count < num_entries && (error = advance(own)) == 0)
        wc[count++] = whole_completion(&own->extended);
    pthread_mutex_unlock(&own->poll_lock);
    return count > 0 || error == ENOENT ? count : -error;
}
