#include "t/devices/xrc/sender.h"

#include "t/devices/xrc/builders.h"
#include "t/devices/xrc/srq.h"
#include "t/devices/xrc/states.h"

#include <sched.h>
#include <stdlib.h>
#include <utlist.h>

/* Soft-RoCE signals every request, since only that tells when the queue is empty. */
struct request {
    bool signaled;
    bool violation; /* it names no SRQ of the domain; Soft-RoCE is made to flush it */
    struct request *prev, *next;
};

struct route {
    uint32_t srq;
    uint32_t changes; /* of the receiving half; 0 while there is no route */
};

struct sender {
    struct ibv_qp *qp;
    struct ibv_qp_attr attr; /* as the caller set them */
    bool sq_sig_all;
    struct route route;
    struct request *outstanding;
    struct sender *next;
};

/* A completion that has left Soft-RoCE's queue, and that the caller has yet to take. */
struct held {
    const struct ibv_cq *cq;
    struct ibv_wc wc;
    struct held *prev, *next;
};

static struct sender *senders;
static struct held *held;

static struct sender *sender_of(const struct ibv_qp *qp)
{
    struct sender *found;

    LL_SEARCH_SCALAR(senders, found, qp, qp);
    return found;
}

static struct request retire(struct sender *sender)
{
    struct request *oldest = sender->outstanding;
    const struct request copy = *oldest;

    DL_DELETE(sender->outstanding, oldest);
    free(oldest);
    return copy;
}

/* Gives whether the caller is to see it. */
static bool complete(const struct ibv_cq *cq, struct ibv_wc *wc)
{
    for (struct sender *sender = senders; sender; sender = sender->next) {
        if (sender->qp->send_cq != cq || sender->qp->qp_num != wc->qp_num || !sender->outstanding)
            continue;

        const struct request request = retire(sender);
        if (request.violation)
            wc->status = IBV_WC_REM_INV_RD_REQ_ERR;
        if (wc->status != IBV_WC_SUCCESS)
            sender->attr.qp_state = IBV_QPS_ERR;
        return request.signaled || wc->status != IBV_WC_SUCCESS;
    }
    srq_complete(cq, wc);
    return true;
}

static int collect(struct ibv_cq *cq)
{
    struct ibv_wc wc;
    int count;

    while ((count = provider.context.ops.poll_cq(cq, 1, &wc)) == 1) {
        if (!complete(cq, &wc))
            continue;

        struct held *one = allocate(sizeof(*one));
        one->cq = cq;
        one->wc = wc;
        DL_APPEND(held, one);
    }
    return count;
}

static int take_held(const struct ibv_cq *cq, int room, struct ibv_wc *entries)
{
    int count = 0;

    for (struct held *one = held, *next; one && count < room; one = next) {
        next = one->next;
        if (one->cq != cq)
            continue;
        entries[count++] = one->wc;
        DL_DELETE(held, one);
        free(one);
    }
    return count;
}

static bool serves_xrc(const struct ibv_cq *cq)
{
    const struct sender *sender = senders;

    while (sender && sender->qp->send_cq != cq)
        sender = sender->next;
    return sender || srq_uses_cq(cq);
}

int sender_poll(struct ibv_cq *cq, int room, struct ibv_wc *entries)
{
    const bool xrc = serves_xrc(cq);
    const int error = xrc ? collect(cq) : 0;
    const int count = take_held(cq, room, entries);

    if (count)
        return count;
    return xrc ? error : provider.context.ops.poll_cq(cq, room, entries);
}

void sender_forget_cq(const struct ibv_cq *cq)
{
    struct ibv_wc unread;

    while (take_held(cq, 1, &unread))
        continue;
}

static enum ibv_qp_state present_state(const struct sender *sender)
{
    struct ibv_qp_attr attr = {0};
    struct ibv_qp_init_attr init_attr;

    REAL(ibv_query_qp)(sender->qp, &attr, IBV_QP_STATE, &init_attr);
    return attr.qp_state;
}

static bool has_route(const struct sender *sender, uint32_t srq)
{
    registry_lock();

    const struct entry *receiver = registry_find(ENTRY_RECEIVER, sender->attr.dest_qp_num);
    const bool same = receiver && receiver->receiver.changes == sender->route.changes &&
                      (srq == sender->route.srq || defect("sticky_srq")) && sender->route.changes &&
                      registry_find(ENTRY_SRQ, sender->route.srq);
    registry_unlock();
    return same;
}

/*
 * Gives the RC queue pair to connect to, or 0 for an SRQ outside the domain. Where no half
 * receives, it gives the half's own number, to which Soft-RoCE gets no answer.
 */
static uint32_t find_responder(struct sender *sender, uint32_t srq_number)
{
    const struct entry *receiver = registry_find(ENTRY_RECEIVER, sender->attr.dest_qp_num);
    struct entry *srq = registry_find(ENTRY_SRQ, srq_number);
    const enum ibv_qp_state state = receiver ? receiver->receiver.attr.qp_state : IBV_QPS_RESET;

    sender->route = (struct route){0};
    if (state != IBV_QPS_RTR && state != IBV_QPS_RTS)
        return sender->attr.dest_qp_num;
    if (!srq || (srq->domain != receiver->domain && !defect("any_domain")))
        return 0;
    sender->route = (struct route){srq_number, receiver->receiver.changes};
    return srq_ask_for_responder(srq, receiver);
}

/* Both sides start again from the sequence numbers that they were given. */
static int reroute(struct sender *sender, uint32_t srq, bool *violation)
{
    struct ibv_qp_attr attr = sender->attr;

    while (sender->outstanding && collect(sender->qp->send_cq) == 0)
        sched_yield();
    /* After a failure, all that follows is flushed. */
    if (sender->attr.qp_state == IBV_QPS_ERR)
        return 0;
    registry_lock();
    attr.dest_qp_num = find_responder(sender, srq);
    registry_unlock();
    if (attr.dest_qp_num)
        return state_connect(sender->qp, attr);
    *violation = true;
    attr.qp_state = IBV_QPS_ERR;
    return state_enter(sender->qp, attr);
}

static int check_request(const struct sender *sender, const struct ibv_send_wr *wr)
{
    const bool may_inline =
        wr->opcode <= IBV_WR_SEND_WITH_IMM || wr->opcode == IBV_WR_SEND_WITH_INV;

    if (sender->attr.qp_state < IBV_QPS_RTS)
        return refuse(EINVAL, "a request before RTS");
    if (wr->opcode > IBV_WR_SEND_WITH_INV)
        return refuse(EINVAL, "XRC has no such opcode");
    if (wr->send_flags & IBV_SEND_INLINE && !may_inline)
        return refuse(EINVAL, "only sends and writes can be inline");
    return 0;
}

static int post_as_rc(struct ibv_qp *qp, struct ibv_send_wr *wr)
{
    struct ibv_send_wr *bad_wr;

    qp->qp_type = IBV_QPT_RC;

    const int error = provider.context.ops.post_send(qp, wr, &bad_wr);
    qp->qp_type = IBV_QPT_XRC_SEND;
    return error;
}

static int post_one(struct sender *sender, struct ibv_send_wr wr)
{
    const bool is_local = wr.opcode == IBV_WR_BIND_MW || wr.opcode == IBV_WR_LOCAL_INV;
    struct request request = {.signaled = sender->sq_sig_all || wr.send_flags & IBV_SEND_SIGNALED};
    struct ibv_sge shorter;
    int error = check_request(sender, &wr);

    if (!error && !is_local && !has_route(sender, wr.qp_type.xrc.remote_srqn))
        error = reroute(sender, wr.qp_type.xrc.remote_srqn, &request.violation);
    if (wr.num_sge == 1 && defect("last_byte_lost")) {
        shorter = *wr.sg_list;
        shorter.length -= shorter.length > 0;
        wr.sg_list = &shorter;
    }
    wr.next = NULL;
    wr.send_flags |= IBV_SEND_SIGNALED;
    if (error || (error = post_as_rc(sender->qp, &wr)))
        return error;

    struct request *kept = allocate(sizeof(*kept));
    *kept = request;
    DL_APPEND(sender->outstanding, kept);
    return 0;
}

int sender_post(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr)
{
    for (; wr; wr = wr->next) {
        const int error = post_one(sender_of(qp), *wr);

        if (error) {
            *bad_wr = wr;
            return error;
        }
    }
    return 0;
}

struct ibv_qp *sender_create(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr)
{
    struct ibv_qp_init_attr_ex carrier = *attr;

    if (!(attr->comp_mask & IBV_QP_INIT_ATTR_PD) || !attr->send_cq || attr->srq) {
        refuse(EINVAL, "a sending half needs a pd and a send_cq, and takes no SRQ");
        return NULL;
    }
    carrier.qp_type = IBV_QPT_RC;
    carrier.recv_cq = attr->send_cq;
    carrier.cap.max_recv_wr = carrier.cap.max_recv_sge = 1;

    struct ibv_qp *qp = provider.create_qp_ex(context, &carrier);
    if (!qp)
        return NULL;
    qp->qp_type = IBV_QPT_XRC_SEND;
    qp->recv_cq = NULL;
    attr->cap = carrier.cap;
    attr->cap.max_recv_wr = attr->cap.max_recv_sge = 0;
    if (attr->comp_mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS)
        builders_install(qp, attr->send_ops_flags);

    struct sender *sender = allocate(sizeof(*sender));
    *sender = (struct sender){.qp = qp, .sq_sig_all = attr->sq_sig_all};
    LL_PREPEND(senders, sender);
    return qp;
}

static void forget_requests(struct sender *sender)
{
    collect(sender->qp->send_cq);
    while (sender->outstanding)
        retire(sender);
    sender->route = (struct route){0};
}

int sender_modify(struct ibv_qp *qp, const struct ibv_qp_attr *attr, int mask)
{
    struct sender *sender = sender_of(qp);
    const enum ibv_qp_state before = present_state(sender);
    struct ibv_qp_attr next = sender->attr;

    next.qp_state = before;

    int error = state_change(IBV_QPT_XRC_SEND, &next, attr, mask);
    if (!error && next.qp_state != before)
        error = state_enter(qp, next);
    if (error)
        return error;
    sender->attr = next;
    if (next.qp_state == IBV_QPS_RESET)
        forget_requests(sender);
    return 0;
}

int sender_query(struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask,
                 struct ibv_qp_init_attr *init_attr)
{
    const struct sender *sender = sender_of(qp);
    const int error = REAL(ibv_query_qp)(qp, attr, mask, init_attr);

    attr->dest_qp_num = sender->attr.dest_qp_num;
    attr->cap.max_recv_wr = attr->cap.max_recv_sge = 0;
    init_attr->cap = attr->cap;
    return error;
}

int sender_destroy(struct ibv_qp *qp)
{
    struct sender *sender = sender_of(qp);

    forget_requests(sender);

    const int error = REAL(ibv_destroy_qp)(qp);
    if (error)
        return error;
    LL_DELETE(senders, sender);
    free(sender);
    return 0;
}
