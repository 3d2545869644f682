/* The devices, and what they declare. */
#include "t/verbs/unseen/unseen.h"

#include <stdio.h>

enum {
    NO_SUCH_INDEX = 9999,
    MIB = 1 << 20,
};

static const struct unseen devices[] = {
    /* What EFA's kernel driver and provider refuse. */
    {"datagrams",
     NO_RC | NO_UC | NO_READS | NO_ATOMICS | NO_REMOTE_ACCESS | NO_SRQ | NO_WINDOWS | NO_MULTICAST |
         NO_RESIZE | NO_SEND_FLAGS | NO_POSTS_IN_ERR | NO_IB_TRANSPORT,
     EOPNOTSUPP, .max_sge = 2, .max_inline = 32},
    /* Nothing optional. It refuses with EINVAL, which never skips a case by itself. */
    {"plain",
     NO_UC | NO_ATOMICS | NO_SRQ | NO_WINDOWS | NO_MULTICAST | NO_RESIZE | NO_INLINE | NO_SQD |
         NO_EXTENDED_QP | NO_EXTENDED_CQ,
     EINVAL, .rounds_up = false},
    {"unreliable", NO_RC | NO_READS | NO_ATOMICS, EINVAL, .rounds_up = false},
    {"writes",
     NO_UC | NO_UD | NO_READS | NO_ATOMICS | NO_MULTICAST | NO_CQ_EVENTS | NO_IMMEDIATE |
         NO_EMPTY_RECEIVE | NO_SEND_FLAGS,
     EOPNOTSUPP, .rounds_up = false},
    {"small", NO_EXTENDED_QP, EOPNOTSUPP, .max_wr = 16, .max_cqe = 63, .max_sge = 1,
     .max_inline = 16, .max_rd_atom = 1, .max_mr_size = MIB, .max_msg_sz = MIB / 16},
    {"rounded", 0, EOPNOTSUPP, .rounds_up = true},
    /* Not correct: it refuses without a reason. */
    {"silent", NO_UC, 0, .rounds_up = false},
};

const struct unseen *unseen(void)
{
    static const struct unseen *chosen;
    const char *name = chosen ? NULL : getenv("RDMASPEC_UNSEEN");

    for (size_t i = 0; name && i < sizeof(devices) / sizeof(*devices); i++) {
        if (strcmp(name, devices[i].name) == 0)
            chosen = &devices[i];
    }
    if (!chosen) {
        fputs("RDMASPEC_UNSEEN names no device\n", stderr);
        abort();
    }
    return chosen;
}

static void remove_lacking(struct ibv_device_attr *attr)
{
    if (lacks(NO_READS))
        attr->max_qp_rd_atom = attr->max_qp_init_rd_atom = attr->max_sge_rd = 0;
    if (lacks(NO_ATOMICS))
        attr->atomic_cap = IBV_ATOMIC_NONE;
    if (lacks(NO_SRQ)) {
        attr->max_srq = attr->max_srq_wr = attr->max_srq_sge = 0;
        attr->device_cap_flags &= ~IBV_DEVICE_SRQ_RESIZE;
    }
    /* `plain` goes on declaring them, as a kernel driver may whose provider has none. */
    if (lacks(NO_WINDOWS) && lacks(NO_RC)) {
        attr->max_mw = 0;
        attr->device_cap_flags &= ~(IBV_DEVICE_MEM_WINDOW | IBV_DEVICE_MEM_WINDOW_TYPE_2B);
    }
    if (lacks(NO_MULTICAST))
        attr->max_mcast_grp = attr->max_mcast_qp_attach = attr->max_total_mcast_qp_attach = 0;
}

static void declare(struct ibv_device_attr *attr)
{
    const struct unseen *device = unseen();

    remove_lacking(attr);
    CLAMP(attr->max_qp_wr, device->max_wr);
    CLAMP(attr->max_srq_wr, device->max_wr);
    CLAMP(attr->max_cqe, device->max_cqe);
    CLAMP(attr->max_sge, device->max_sge);
    CLAMP(attr->max_sge_rd, device->max_sge);
    CLAMP(attr->max_srq_sge, device->max_sge);
    CLAMP(attr->max_qp_rd_atom, device->max_rd_atom);
    CLAMP(attr->max_qp_init_rd_atom, device->max_rd_atom);
    CLAMP(attr->max_mr_size, device->max_mr_size);
    if (device->rounds_up) {
        attr->max_qp_wr = 1024;
        attr->max_res_rd_atom = 0;
    }
}

static struct verbs_context real;

static int query_device_ex(struct ibv_context *context,
                           const struct ibv_query_device_ex_input *input,
                           struct ibv_device_attr_ex *attr, size_t size)
{
    const int error = real.query_device_ex(context, input, attr, size);

    declare(&attr->orig_attr);
    if (size == sizeof(*attr)) {
        attr->device_cap_flags_ex &= lacks(NO_ATOMICS) ? UINT32_MAX : UINT64_MAX;
        attr->device_cap_flags_ex &= ~(uint64_t)UINT32_MAX | attr->orig_attr.device_cap_flags;
    }
    return error;
}

static int query_port(struct ibv_context *context, uint8_t port_num, struct ibv_port_attr *attr,
                      size_t size)
{
    const int error = real.query_port(context, port_num, attr, size);

    CLAMP(attr->max_msg_sz, unseen()->max_msg_sz);
    return error;
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *device_attr)
{
    const int error = REAL(ibv_query_device, ABI)(context, device_attr);

    declare(device_attr);
    return error;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    struct ibv_context *context = REAL(ibv_open_device, ABI)(device);

    if (!context)
        return NULL;

    struct verbs_context *extended = verbs_get_ctx(context);
    real = *extended;
    extended->query_device_ex = query_device_ex;
    extended->query_port = query_port;
    hook_objects(extended);
    hook_posts(context);
    if (lacks(NO_IB_TRANSPORT))
        device->transport_type = IBV_TRANSPORT_UNSPECIFIED;
    return context;
}

/* The index is how the driver's name is found. librdmacm needs the true one. */
int ibv_get_device_index(struct ibv_device *device)
{
    Dl_info caller;
    const bool for_cm =
        dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "librdmacm");

    if (for_cm || getenv("RDMASPEC_UNSEEN_NAMED"))
        return REAL(ibv_get_device_index, "IBVERBS_1.9")(device);
    return NO_SUCH_INDEX;
}
