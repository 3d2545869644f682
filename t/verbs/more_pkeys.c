/* Preloaded, it lengthens a port's P_Key table. Every entry stands for the first. */
#include "t/mutants/verbs.h"

enum {
    PKEYS = 4
};

static int (*real_query_port)(struct ibv_context *, uint8_t, struct ibv_port_attr *, size_t);

static int query_port(struct ibv_context *context, uint8_t port_num, struct ibv_port_attr *attr,
                      size_t size)
{
    const int error = real_query_port(context, port_num, attr, size);

    attr->pkey_tbl_len = PKEYS;
    return error;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    struct ibv_context *context = REAL(ibv_open_device, ABI)(device);

    if (context) {
        real_query_port = verbs_get_ctx(context)->query_port;
        verbs_get_ctx(context)->query_port = query_port;
    }
    return context;
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    struct ibv_qp_attr first = *attr;

    first.pkey_index = 0;
    return REAL(ibv_modify_qp, ABI)(qp, &first, attr_mask);
}
