/* The calls that make, change and read a queue pair, and their constants. */
#ifndef RDMASPEC_VERBS_QUEUES_QP_SIGNATURES_H
#define RDMASPEC_VERBS_QUEUES_QP_SIGNATURES_H

#include "drivers/verbs/common/verbs.h"

extern const struct constant_set create_flags;
extern const struct constant_set mig_states;
extern const struct constant_set qp_attr_mask;
extern const struct constant_set send_ops;

DECLARE_SIGNATURE(ibv_create_qp_ex);
DECLARE_SIGNATURE(ibv_open_qp);
DECLARE_SIGNATURE(ibv_destroy_qp);
DECLARE_SIGNATURE(rdma_create_qp_ex);
DECLARE_SIGNATURE(rdma_destroy_qp);
DECLARE_SIGNATURE(ibv_modify_qp);
DECLARE_SIGNATURE(ibv_query_qp);

#endif
