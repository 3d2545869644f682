/* What the signatures of librdmacm's calls share, and those that several files make. */
#ifndef RDMASPEC_VERBS_CONNECT_CM_SIGNATURES_H
#define RDMASPEC_VERBS_CONNECT_CM_SIGNATURES_H

#include "drivers/verbs/common/verbs.h"

#include <rdma/rdma_cma.h>

#define ARG_SOCKADDR(name) ARG(name, C_SOCKADDR, TO(struct sockaddr))
#define PRIVATE_DATA_FORM C_BYTES, TO(char), .count = "private_data_len"

extern const struct c_struct conn_param_layout;
extern const struct constant_set id_options;

DECLARE_SIGNATURE(rdma_bind_addr);
DECLARE_SIGNATURE(rdma_listen);
DECLARE_SIGNATURE(rdma_resolve_addr);
DECLARE_SIGNATURE(rdma_resolve_route);
DECLARE_SIGNATURE(rdma_set_option);

#endif
