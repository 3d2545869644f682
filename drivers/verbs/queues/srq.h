/* Shared receive queues. */
#ifndef RDMASPEC_VERBS_QUEUES_SRQ_H
#define RDMASPEC_VERBS_QUEUES_SRQ_H

#include "drivers/verbs/common/verbs.h"

enum {
    DEFAULT_QUEUE_WR = 255,
    DEFAULT_QUEUE_SGE = 4,
};

struct verbs_srq {
    struct ibv_srq *srq;
    struct ibv_srq_attr granted;
    uint32_t srq_num; /* XRC */
};

extern const struct object_type srq_type;

/* An XRC one, in the call's `pd` and `xrcd`, of the size that srq->granted asks for. */
bool srq_create_xrc(struct call *call, struct verbs_srq *srq, struct ibv_cq *cq);

DECLARE_SIGNATURE(ibv_create_srq);
DECLARE_SIGNATURE(ibv_query_srq);
DECLARE_SIGNATURE(ibv_destroy_srq);

extern const struct module srq_module;

#endif
