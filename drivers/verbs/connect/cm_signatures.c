#include "drivers/verbs/connect/cm_signatures.h"

#include "drivers/verbs/common/constants.h"

#define PARAM_MEMBER(...) MEMBER(struct rdma_conn_param, __VA_ARGS__)
const struct c_struct conn_param_layout = LAYOUT(
    struct rdma_conn_param, PARAM_MEMBER(private_data, PRIVATE_DATA_FORM),
    PARAM_MEMBER(private_data_len, C_UNSIGNED), PARAM_MEMBER(responder_resources, C_UNSIGNED),
    PARAM_MEMBER(initiator_depth, C_UNSIGNED), PARAM_MEMBER(flow_control, C_UNSIGNED),
    PARAM_MEMBER(retry_count, C_UNSIGNED), PARAM_MEMBER(rnr_retry_count, C_UNSIGNED),
    PARAM_MEMBER(srq, C_UNSIGNED), PARAM_MEMBER(qp_num, C_UNSIGNED));

static const struct c_struct bound_layout =
    LAYOUT(struct rdma_cm_id, MEMBER(struct rdma_cm_id, route.addr.src_addr, C_SOCKADDR));

SIGNATURE(rdma_bind_addr, RETURNS_ERRNO,
          PARAMETERS(ARG_CHANGED(id, bound_layout), ARG_SOCKADDR(addr)));
SIGNATURE(rdma_listen, RETURNS_ERRNO, PARAMETERS(ARG_POINTER(id), ARG(backlog, C_SIGNED)));
SIGNATURE(rdma_resolve_addr, RETURNS_ERRNO,
          PARAMETERS(ARG_POINTER(id), ARG_SOCKADDR(src_addr), ARG_SOCKADDR(dst_addr),
                     ARG(timeout_ms, C_SIGNED)));
SIGNATURE(rdma_resolve_route, RETURNS_ERRNO,
          PARAMETERS(ARG_POINTER(id), ARG(timeout_ms, C_SIGNED)));

#define OPTION(name) CONSTANT(RDMA_OPTION_ID_, name)
CONSTANT_SET(id_options, OPTION(TOS), OPTION(REUSEADDR), OPTION(AFONLY), OPTION(ACK_TIMEOUT));

static CONSTANT_SET(option_levels, CONSTANT(RDMA_OPTION_, ID));

SIGNATURE(rdma_set_option, RETURNS_ERRNO,
          PARAMETERS(ARG_POINTER(id), ARG(level, C_CONSTANT, .constants = &option_levels),
                     ARG(optname, C_CONSTANT, .constants = &id_options),
                     ARG(optval, C_BYTES, TO(char), .count = "optlen"), ARG(optlen, C_UNSIGNED)));
