/*
 * Connections through rdma_cm. librdmacm moves only the queue pairs that it made itself, which
 * live in its own context. Ours are moved here, with the attributes that it supplies.
 */
#ifndef RDMASPEC_VERBS_CONNECT_CM_HANDSHAKE_H
#define RDMASPEC_VERBS_CONNECT_CM_HANDSHAKE_H

#include "drivers/verbs/common/verbs.h"

#include <rdma/rdma_cma.h>

/* These also take a queue pair that librdmacm did not make through its states. It may be NULL. */
bool cm_connect(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
                struct rdma_conn_param *param);
bool cm_accept(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
               struct rdma_conn_param *param);
bool cm_establish(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp);

#endif
