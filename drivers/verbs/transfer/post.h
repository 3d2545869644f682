/* The calls that post chains of work requests, and which members of a request are in use. */
#ifndef RDMASPEC_VERBS_TRANSFER_POST_H
#define RDMASPEC_VERBS_TRANSFER_POST_H

#include "drivers/verbs/common/verbs.h"

/* Each takes a struct ibv_send_wr. */
bool wr_is_atomic(const void *wr);
bool wr_invalidates(const void *wr);

/* The transport decides which member of a request's union is in use. */
const struct signature *post_send_signature(const struct ibv_qp *qp);
DECLARE_SIGNATURE(ibv_post_recv);
DECLARE_SIGNATURE(ibv_post_srq_recv);

static inline bool post_send_requests(struct call *call, struct ibv_qp *qp, struct ibv_send_wr *wr,
                                      struct ibv_send_wr **bad_wr)
{
    const int returned = LIBRARY_AS(post_send_signature(qp), ibv_post_send, qp, wr, bad_wr);

    return returned == 0 || library_called(call, post_send_signature(qp), returned);
}

#endif
