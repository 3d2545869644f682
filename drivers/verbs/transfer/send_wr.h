/* Posting send requests through the ibv_wr_* functions. */
#ifndef RDMASPEC_VERBS_TRANSFER_SEND_WR_H
#define RDMASPEC_VERBS_TRANSFER_SEND_WR_H

#include "drivers/verbs/queues/qp.h"

/* Posts what ibv_post_send would have. With `abandon`, it ends in ibv_wr_abort instead. */
bool post_through_wr(struct call *call, const struct verbs_qp *qp, const struct ibv_send_wr *chain,
                     bool abandon);

#endif
