#include "t/devices/xrc/receiver.h"

#include "t/devices/xrc/domain.h"
#include "t/devices/xrc/states.h"

#include <stdlib.h>

struct receiver {
    struct ibv_qp qp;
    struct domain *domain;
    struct entry *entry;
};

static struct ibv_qp *new_handle(struct domain *domain, struct entry *entry,
                                 enum ibv_qp_state state, void *qp_context)
{
    if (!entry)
        return NULL;

    struct receiver *receiver = allocate(sizeof(*receiver));
    receiver->qp.context = domain->xrcd.context;
    receiver->qp.qp_context = qp_context;
    receiver->qp.qp_num = entry->number;
    receiver->qp.qp_type = IBV_QPT_XRC_RECV;
    receiver->qp.state = state;
    receiver->domain = domain;
    receiver->entry = entry;
    entry->domain = domain->entry->number;
    domain->members++;
    return &receiver->qp;
}

struct ibv_qp *receiver_create(struct ibv_qp_init_attr_ex *attr)
{
    if (!(attr->comp_mask & IBV_QP_INIT_ATTR_XRCD) || !attr->xrcd) {
        refuse(EINVAL, "a receiving half needs a domain");
        return NULL;
    }
    registry_lock();
    struct ibv_qp *qp = new_handle(domain_of(attr->xrcd), registry_add(ENTRY_RECEIVER),
                                   IBV_QPS_RESET, attr->qp_context);
    registry_unlock();
    return qp;
}

struct ibv_qp *receiver_open(struct ibv_context *context, struct ibv_qp_open_attr *attr)
{
    struct entry *entry = NULL;

    if (!has_all(attr->comp_mask,
                 IBV_QP_OPEN_ATTR_NUM | IBV_QP_OPEN_ATTR_XRCD | IBV_QP_OPEN_ATTR_TYPE) ||
        attr->qp_type != IBV_QPT_XRC_RECV || attr->xrcd->context != context) {
        refuse(EINVAL, "opening needs a number, a domain of this context and IBV_QPT_XRC_RECV");
        return NULL;
    }
    registry_lock();

    struct domain *domain = domain_of(attr->xrcd);
    const struct entry *original = registry_find(ENTRY_RECEIVER, attr->qp_num);
    if (!original || (original->domain != domain->entry->number && !defect("any_domain"))) {
        refuse(EINVAL, "the domain has no receiving half of that number");
    } else if ((entry = registry_add(ENTRY_RECEIVER))) {
        entry->number = original->number;
        entry->receiver = original->receiver;
    }
    struct ibv_qp *qp = new_handle(domain, entry, IBV_QPS_UNKNOWN, attr->qp_context);
    registry_unlock();
    return qp;
}

int receiver_modify(struct ibv_qp *qp, const struct ibv_qp_attr *attr, int mask)
{
    struct entry *own = ((struct receiver *)qp)->entry;

    registry_lock();

    const int error = state_change(IBV_QPT_XRC_RECV, &own->receiver.attr, attr, mask);
    own->receiver.changes += !error;
    for (struct entry *other = NULL; (other = registry_next(ENTRY_RECEIVER, other));) {
        if (other->number == own->number)
            other->receiver = own->receiver;
    }
    registry_unlock();
    if (!error && mask & IBV_QP_STATE)
        qp->state = attr->qp_state;
    return error;
}

int receiver_query(struct ibv_qp *qp, struct ibv_qp_attr *attr, struct ibv_qp_init_attr *init_attr)
{
    registry_lock();
    *attr = ((struct receiver *)qp)->entry->receiver.attr;
    registry_unlock();
    qp->state = attr->cur_qp_state = attr->qp_state;
    *init_attr = (struct ibv_qp_init_attr){.qp_context = qp->qp_context, .qp_type = qp->qp_type};
    return 0;
}

int receiver_destroy(struct ibv_qp *qp)
{
    struct receiver *receiver = (struct receiver *)qp;

    registry_remove(receiver->entry);
    receiver->domain->members--;
    free(receiver);
    return 0;
}
