/* Completion queues, plain and extended, and their channels. */
#ifndef RDMASPEC_VERBS_QUEUES_CQ_H
#define RDMASPEC_VERBS_QUEUES_CQ_H

#include "drivers/verbs/common/verbs.h"

struct verbs_cq {
    struct ibv_cq *cq;          /* ibv_poll_cq works on an extended one too */
    struct ibv_cq_ex *extended; /* or NULL */
    uint64_t wc_flags;          /* what may be read from `extended` */
    unsigned int unacknowledged_events;
    struct ibv_wc last; /* the newest completion that poll_cq took */
};

extern const struct object_type cq_type;

/* The queue that argument `name` gives, else the peer's default. NULL if the call has failed. */
struct verbs_cq *call_cq(struct call *call, const char *name);

/* The resource that holds the library's queue, or NULL. */
const struct object *find_cq(const struct ibv_cq *cq);

/* Acknowledges completion events, which destroying the queue would otherwise wait for. */
void cq_acknowledge(struct verbs_cq *cq, unsigned int events);

extern const struct module cq_module;

/* As call_create_errno; but a device may pin its queues, so the memlock limit can skip the case. */
bool queue_creation_failed(struct call *call, int error, uint64_t entries, const char *function);

DECLARE_SIGNATURE(ibv_create_comp_channel);
DECLARE_SIGNATURE(ibv_destroy_comp_channel);
DECLARE_SIGNATURE(ibv_create_cq);
DECLARE_SIGNATURE(ibv_create_cq_ex);
DECLARE_SIGNATURE(ibv_cq_ex_to_cq);
DECLARE_SIGNATURE(ibv_resize_cq);
DECLARE_SIGNATURE(ibv_destroy_cq);

#endif
