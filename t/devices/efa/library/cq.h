/* Completion queues and their channels. These are the context's operations for them. */
#ifndef RDMASPEC_T_EFA_LIBRARY_CQ_H
#define RDMASPEC_T_EFA_LIBRARY_CQ_H

#include "t/devices/efa/library/objects.h"

struct ibv_cq_ex *cq_create_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr);
int cq_arm(struct ibv_cq *cq, int solicited_only);

#endif
