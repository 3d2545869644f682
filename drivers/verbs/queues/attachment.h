/* A queue pair's multicast groups, which it must leave before it is destroyed. */
#ifndef RDMASPEC_VERBS_QUEUES_ATTACHMENT_H
#define RDMASPEC_VERBS_QUEUES_ATTACHMENT_H

#include "drivers/verbs/common/verbs.h"

struct attachment {
    struct attachment *next;
    union ibv_gid gid;
    uint16_t lid;
};

/* Each tells the library, and keeps the list in step. */
bool attachment_add(struct call *call, struct ibv_qp *qp, struct attachment **list,
                    struct attachment group);
bool attachment_remove(struct call *call, struct ibv_qp *qp, struct attachment **list,
                       struct attachment group);
bool attachment_remove_all(struct call *call, struct ibv_qp *qp, struct attachment **list);

#endif
