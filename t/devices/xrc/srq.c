#include "t/devices/xrc/srq.h"

#include "t/devices/xrc/domain.h"
#include "t/devices/xrc/states.h"

#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <utlist.h>

enum {
    PATIENCE_S = 20
};

struct responder {
    struct ibv_qp *qp;
    uint32_t receiver;
    struct responder *next;
};

struct xrc_srq {
    struct ibv_srq *srq;
    struct ibv_cq *cq;
    struct domain *domain;
    struct entry *entry;
    pthread_t thread;                     /* serves the mailbox, as a device would without us */
    struct responder *_Atomic responders; /* only the thread adds to them */
    struct xrc_srq *next;
};

static struct xrc_srq *all;

static struct xrc_srq *find(const struct ibv_srq *srq)
{
    struct xrc_srq *found;

    LL_SEARCH_SCALAR(all, found, srq, srq);
    return found;
}

/* Its domain is the SRQ's, which is where XRC checks remote keys. */
static struct ibv_qp *responder_for(struct xrc_srq *self, uint32_t receiver)
{
    struct ibv_qp_init_attr attr = {.send_cq = self->cq,
                                    .recv_cq = self->cq,
                                    .srq = self->srq,
                                    .cap = {.max_send_wr = 1, .max_send_sge = 1},
                                    .qp_type = IBV_QPT_RC};
    struct responder *responder;

    LL_SEARCH_SCALAR(self->responders, responder, receiver, receiver);
    if (responder)
        return responder->qp;

    struct ibv_qp *qp = REAL(ibv_create_qp)(self->srq->pd, &attr);
    if (qp) {
        responder = allocate(sizeof(*responder));
        *responder = (struct responder){qp, receiver, self->responders};
        self->responders = responder;
    }
    return qp;
}

static void *serve(void *argument)
{
    struct xrc_srq *self = argument;
    struct mailbox *mailbox = &self->entry->mailbox;

    for (;;) {
        if (sem_wait(&mailbox->asked) != 0)
            continue;
        if (!mailbox->receiver)
            return NULL;

        struct ibv_qp *qp = responder_for(self, mailbox->receiver);
        mailbox->responder = qp && state_connect(qp, mailbox->attr) == 0 ? qp->qp_num : 0;
        sem_post(&mailbox->answered);
    }
}

uint32_t srq_ask_for_responder(struct entry *srq, const struct entry *receiver)
{
    const struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_S};
    struct mailbox *mailbox = &srq->mailbox;

    mailbox->receiver = receiver->number;
    mailbox->attr = receiver->receiver.attr;
    mailbox->attr.qp_state = IBV_QPS_RTR;
    sem_post(&mailbox->asked);
    while (sem_timedwait(&mailbox->answered, &deadline) != 0) {
        if (errno != EINTR)
            errx(EXIT_FAILURE, "XRC stand-in: the SRQ's process does not answer");
    }
    return mailbox->responder;
}

static bool publish(struct xrc_srq *self)
{
    registry_lock();
    self->entry = registry_add(ENTRY_SRQ);
    if (self->entry) {
        self->entry->domain = self->domain->entry->number;
        sem_init(&self->entry->mailbox.asked, true, 0);
        sem_init(&self->entry->mailbox.answered, true, 0);
        if (pthread_create(&self->thread, NULL, serve, self) != 0)
            errx(EXIT_FAILURE, "XRC stand-in: no thread for an SRQ");
    }
    registry_unlock();
    return self->entry != NULL;
}

struct ibv_srq *srq_create(struct ibv_context *context, struct ibv_srq_init_attr_ex *attr)
{
    struct ibv_srq_init_attr plain = {attr->srq_context, attr->attr};

    if (!has_all(attr->comp_mask,
                 IBV_SRQ_INIT_ATTR_PD | IBV_SRQ_INIT_ATTR_XRCD | IBV_SRQ_INIT_ATTR_CQ) ||
        attr->pd->context != context || attr->xrcd->context != context ||
        attr->cq->context != context) {
        refuse(EINVAL, "an XRC SRQ needs a pd, an xrcd and a cq, all of its context");
        return NULL;
    }

    struct xrc_srq *self = allocate(sizeof(*self));
    self->cq = attr->cq;
    self->domain = domain_of(attr->xrcd);
    self->srq = REAL(ibv_create_srq)(attr->pd, &plain);
    if (!self->srq || !publish(self)) {
        if (self->srq)
            REAL(ibv_destroy_srq)(self->srq);
        free(self);
        return NULL;
    }
    attr->attr = plain.attr;
    self->domain->members++;
    LL_PREPEND(all, self);
    return self->srq;
}

int srq_get_number(struct ibv_srq *srq, uint32_t *number)
{
    const struct xrc_srq *self = find(srq);

    if (!self)
        return refuse(EOPNOTSUPP, "only an XRC SRQ has a number");
    *number = self->entry->number;
    return 0;
}

static void withdraw(struct xrc_srq *self)
{
    registry_lock();
    self->entry->mailbox.receiver = 0;
    sem_post(&self->entry->mailbox.asked);
    pthread_join(self->thread, NULL);
    self->entry->kind = ENTRY_FREE;
    registry_unlock();
}

int srq_destroy(struct ibv_srq *srq)
{
    struct xrc_srq *self = find(srq);

    withdraw(self);
    for (struct responder *responder = self->responders, *next; responder; responder = next) {
        next = responder->next;
        REAL(ibv_destroy_qp)(responder->qp);
        free(responder);
    }
    self->domain->members--;
    LL_DELETE(all, self);
    free(self);
    return REAL(ibv_destroy_srq)(srq);
}

bool srq_is_xrc(const struct ibv_srq *srq)
{
    return find(srq) != NULL;
}

bool srq_uses_cq(const struct ibv_cq *cq)
{
    const struct xrc_srq *found;

    LL_SEARCH_SCALAR(all, found, cq, cq);
    return found != NULL;
}

void srq_complete(const struct ibv_cq *cq, struct ibv_wc *wc)
{
    for (const struct xrc_srq *self = all; self; self = self->next) {
        for (const struct responder *one = self->responders; one; one = one->next) {
            if (self->cq == cq && one->qp->qp_num == wc->qp_num)
                wc->qp_num = defect("srq_as_qp_num") ? self->entry->number : one->receiver;
        }
    }
}
