/* UD and SRD queue pairs, and their states. */
#ifndef RDMASPEC_T_EFA_LIBRARY_QP_H
#define RDMASPEC_T_EFA_LIBRARY_QP_H

#include "t/devices/efa/library/objects.h"

struct ibv_qp *qp_create_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr);

#endif
