#include "t/devices/efa/device/transport.h"

#include "t/devices/efa/device/dma.h"
#include "t/devices/efa/device/sysfs.h"

#include <err.h>
#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

struct message {
    const struct qp *sender;
    const struct qp *receiver;
    const struct send_entry *entry;
    struct span local;
};

static uint32_t device_of(const struct qp *qp)
{
    return qp->object.owner->device;
}

static void complete(const struct qp *qp, struct cq_entry entry)
{
    const struct cq *cq = entry.is_receive ? qp->recv_cq : qp->send_cq;
    struct ring *ring = &cq->memory->ring;
    entry.qp_num = qp->number;
    entry.qp_life = qp->life;
    if (ring->produced - ring->consumed < cq->depth) {
        cq->memory->entries[ring->produced % cq->depth] = entry;
        ring->produced++;
    } else {
        cq->memory->overrun = true;
    }
    if (cq->channel >= 0 && atomic_exchange(&ring->armed, false) &&
        write(cq->channel, &cq->object.handle, sizeof(cq->object.handle)) < 0 && errno != EPIPE)
        warn("a completion event is lost");
}

void transport_complete_send(const struct qp *qp, const struct send_entry *entry,
                             enum status status)
{
    complete(qp, (struct cq_entry){entry->wr_id, status, entry->operation, .is_receive = false});
}

static bool has_receive(const struct qp *qp)
{
    return qp->memory->recv_ring.produced != qp->memory->recv_ring.consumed;
}

static struct recv_entry next_receive(const struct qp *qp)
{
    return qp->memory->recvs[qp->memory->recv_ring.consumed % qp->recv_depth];
}

static struct recv_entry take_receive(const struct qp *qp)
{
    const struct recv_entry entry = next_receive(qp);
    qp->memory->recv_ring.consumed++;
    return entry;
}

void transport_withdraw_receives(const struct qp *qp, bool flush)
{
    while (flush && has_receive(qp))
        complete(qp, (struct cq_entry){take_receive(qp).wr_id, STATUS_FLUSHED, .is_receive = true});
    qp->memory->recv_ring.consumed = qp->memory->recv_ring.produced;
}

static bool is_sender_known(const struct message *message)
{
    return message->receiver->pd->address_handles[device_of(message->sender)] > 0;
}

static struct cq_entry arrival_of(const struct message *message)
{
    return (struct cq_entry){
        .operation = message->entry->operation,
        .length = message->local.length,
        .source_qpn = message->sender->number,
        .source_device = device_of(message->sender),
        .imm_data = message->entry->imm_data,
        .is_receive = true,
        .has_imm = message->entry->has_imm,
        .is_source_known = is_sender_known(message),
    };
}

/* Before any completion, so that whoever has seen one finds it counted. */
static void count_message(const struct message *message)
{
    static const enum counter kinds[] = {
        [OPERATION_SEND] = SEND_BYTES,
        [OPERATION_READ] = RDMA_READ_BYTES,
        [OPERATION_WRITE] = RDMA_WRITE_BYTES,
    };
    static const enum counter far_kinds[] = {
        [OPERATION_SEND] = RECV_BYTES,
        [OPERATION_READ] = RDMA_READ_RESP_BYTES,
        [OPERATION_WRITE] = RDMA_WRITE_RECV_BYTES,
    };
    const enum operation operation = message->entry->operation;
    const uint32_t near = device_of(message->sender);
    const uint32_t far = device_of(message->receiver);
    const size_t length = message->local.length;
    counter_add(near, kinds[operation], length);
    counter_add(far, far_kinds[operation], length);
    counter_add(operation == OPERATION_READ ? far : near, TX_BYTES, length);
    counter_add(operation == OPERATION_READ ? near : far, RX_BYTES, length);
}

/* Gives the receiver's status, or STATUS_REMOTE_QPN if either process is dying. */
static enum status place(const struct message *message, const struct recv_entry *receive,
                         size_t offset)
{
    struct span room;
    if (!span_resolve(&room, message->receiver->pd, receive->segments,
                      MIN(receive->count, (uint32_t)MAX_RECV_SGE), IBV_ACCESS_LOCAL_WRITE))
        return STATUS_INVALID_LKEY;
    if (room.length < offset + message->local.length)
        return STATUS_LOCAL_LENGTH;
    const enum dma_result result = dma_copy(&room, offset, &message->local);
    if (result == DMA_PROCESS_ENDED)
        return STATUS_REMOTE_QPN;
    return result == DMA_DONE ? STATUS_OK : STATUS_INVALID_LKEY;
}

static enum status deliver(const struct message *message)
{
    const size_t offset = message->receiver->is_reliable ? 0 : GRH_SIZE;
    if (!has_receive(message->receiver))
        return STATUS_REMOTE_RNR;
    const struct recv_entry receive = next_receive(message->receiver);
    struct cq_entry arrival = arrival_of(message);
    arrival.wr_id = receive.wr_id;
    arrival.length += offset;
    arrival.status = place(message, &receive, offset);
    if (arrival.status == STATUS_REMOTE_QPN)
        return STATUS_REMOTE_QPN;
    take_receive(message->receiver);
    count_message(message);
    complete(message->receiver, arrival);
    if (arrival.status == STATUS_OK)
        return STATUS_OK;
    return arrival.status == STATUS_LOCAL_LENGTH ? STATUS_REMOTE_LENGTH : STATUS_REMOTE_BAD;
}

static enum status access_remote(const struct message *message)
{
    const struct send_entry *entry = message->entry;
    const struct qp *receiver = message->receiver;
    const bool reading = entry->operation == OPERATION_READ;
    const struct ibv_sge segment = {entry->remote_addr, message->local.length, entry->rkey};
    struct span remote;
    if (!is_sender_known(message))
        return STATUS_UNKNOWN_PEER;
    if (!span_resolve(&remote, receiver->pd, &segment, 1,
                      reading ? IBV_ACCESS_REMOTE_READ : IBV_ACCESS_REMOTE_WRITE))
        return STATUS_REMOTE_ADDRESS;
    if (entry->has_imm && !receiver->takes_unsolicited && !has_receive(receiver))
        return STATUS_REMOTE_RNR;

    const enum dma_result result =
        reading ? dma_copy(&message->local, 0, &remote) : dma_copy(&remote, 0, &message->local);
    if (result == DMA_PROCESS_ENDED)
        return STATUS_REMOTE_QPN;
    if (result != DMA_DONE)
        return reading == (result == DMA_SOURCE_GONE) ? STATUS_REMOTE_ADDRESS : STATUS_INVALID_LKEY;
    count_message(message);
    if (entry->has_imm) {
        struct cq_entry arrival = arrival_of(message);
        arrival.is_unsolicited = receiver->takes_unsolicited;
        arrival.wr_id = arrival.is_unsolicited ? 0 : take_receive(receiver).wr_id;
        complete(receiver, arrival);
    }
    return STATUS_OK;
}

static enum status check_sender(struct message *message, struct send_entry *entry)
{
    const struct pd *pd = message->sender->pd;
    if (entry->ah_pd != pd->object.handle || entry->ah_number >= DEVICES ||
        !pd->address_handles[entry->ah_number])
        return STATUS_INVALID_AH;
    if (entry->is_inline)
        message->local = span_of_bytes(entry->bytes, MIN(entry->count, (uint32_t)MAX_INLINE));
    else if (!span_resolve(&message->local, pd, entry->segments,
                           MIN(entry->count, (uint32_t)MAX_SEND_SGE),
                           entry->operation == OPERATION_READ ? IBV_ACCESS_LOCAL_WRITE : 0))
        return STATUS_INVALID_LKEY;
    const size_t limit = entry->operation == OPERATION_SEND ? MAX_MESSAGE : MAX_RDMA;
    return message->local.length > limit ? STATUS_LOCAL_LENGTH : STATUS_OK;
}

static const struct qp *destination_of(const struct qp *sender, const struct send_entry *entry)
{
    struct qp *const *slot = qp_slot(entry->ah_number, entry->remote_qpn);
    const struct qp *qp = slot ? *slot : NULL;
    const bool listens = qp && qp->state >= IBV_QPS_RTR && qp->state != IBV_QPS_ERR;
    return listens && qp->is_reliable == sender->is_reliable && qp->qkey == entry->remote_qkey
               ? qp
               : NULL;
}

enum status transport_carry(const struct qp *qp, struct send_entry *entry)
{
    struct message message = {qp, destination_of(qp, entry), entry, {0}};
    enum status status = check_sender(&message, entry);
    if (status != STATUS_OK)
        return status;
    if (!message.receiver)
        status = STATUS_REMOTE_QPN;
    else
        status = entry->operation == OPERATION_SEND ? deliver(&message) : access_remote(&message);
    if (qp->is_reliable)
        return status;
    if (status != STATUS_OK)
        counter_add(entry->ah_number, RX_DROPS, 1);
    return STATUS_OK;
}
