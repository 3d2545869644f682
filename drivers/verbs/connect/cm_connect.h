/* `connect` through rdma_cm, from the listener to the established connection. */
#ifndef RDMASPEC_VERBS_CONNECT_CM_CONNECT_H
#define RDMASPEC_VERBS_CONNECT_CM_CONNECT_H

#include "drivers/verbs/queues/qp.h"

/* One end of `connect`. */
bool cm_connect_ends(struct call *call, struct verbs_qp *qp);

#endif
