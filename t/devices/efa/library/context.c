/* Listing, opening and querying the devices. */
#include "t/devices/efa/library/cq.h"
#include "t/devices/efa/library/link.h"
#include "t/devices/efa/library/poll.h"
#include "t/devices/efa/library/post.h"
#include "t/devices/efa/library/qp.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#undef ibv_query_port

enum {
    AMAZON = 0x1d0f,
    COMPLETION_VECTORS = 2,
    DEFAULT_PKEY = 0xffff,
    LINK_UP = 5,
    WIDTH_4X = 2,
    SPEED_EDR = 32,
    MANY = 1 << 18, /* of objects that only memory limits */
};

static struct ibv_device devices[DEVICES_PER_HOST];
static int device_count;

static void find_devices(void)
{
    char *sysfs = link_sysfs();
    for (; sysfs && device_count < DEVICES_PER_HOST; device_count++) {
        struct ibv_device *device = &devices[device_count];
        device->node_type = IBV_NODE_UNSPECIFIED;
        device->transport_type = IBV_TRANSPORT_UNSPECIFIED;
        snprintf(device->name, sizeof(device->name), DEVICE_NAME, device_count);
        snprintf(device->dev_name, sizeof(device->dev_name), "uverbs%d", device_count);
        snprintf(device->ibdev_path, sizeof(device->ibdev_path), "%s/class/infiniband/" DEVICE_NAME,
                 sysfs, device_count);
    }
    free(sysfs);
}

static uint32_t number_of(const struct ibv_device *device)
{
    return link_host() * DEVICES_PER_HOST + (device - devices);
}

EXPORTED struct ibv_device **ibv_get_device_list(int *num_devices)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    struct ibv_device **list = calloc(device_count + 1, sizeof(struct ibv_device *));
    for (int i = 0; list && i < device_count; i++)
        list[i] = &devices[i];
    if (num_devices)
        *num_devices = list ? device_count : 0;
    return list;
}

EXPORTED void ibv_free_device_list(struct ibv_device **list)
{
    free(list);
}

EXPORTED __be64 ibv_get_device_guid(struct ibv_device *device)
{
    return gid_of_device(number_of(device)).global.interface_id;
}

/* The kernel does not know it. */
EXPORTED int ibv_get_device_index(struct ibv_device *device)
{
    (void)device;
    return -1;
}

EXPORTED int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *device_attr)
{
    *device_attr = (struct ibv_device_attr){
        .fw_ver = "stand-in",
        .node_guid = ibv_get_device_guid(context->device),
        .max_mr_size = UINT64_C(1) << 36,
        .page_size_cap = ~UINT64_C(0xfff),
        .vendor_id = AMAZON,
        .vendor_part_id = context_of(context)->model,
        .max_qp = MAX_QP,
        .max_qp_wr = MAX_SEND_WR,
        .max_sge = MAX_SEND_SGE,
        .max_sge_rd = 1,
        .max_cq = MANY,
        .max_cqe = MAX_CQE,
        .max_mr = MANY,
        .max_pd = MANY,
        .max_ah = MANY,
        .max_pkeys = 1,
        .phys_port_cnt = 1,
    };
    return 0;
}

static int query_device_ex(struct ibv_context *context,
                           const struct ibv_query_device_ex_input *input,
                           struct ibv_device_attr_ex *attr, size_t size)
{
    if (input && input->comp_mask)
        return EINVAL;
    memset(attr, 0, size);
    return ibv_query_device(context, &attr->orig_attr);
}

EXPORTED int efadv_query_device(struct ibv_context *context, struct efadv_device_attr *attr,
                                uint32_t inlen)
{
    const enum model model = context_of(context)->model;
    struct efadv_device_attr all = {
        .max_sq_wr = MAX_SEND_WR,
        .max_rq_wr = MAX_RECV_WR,
        .max_sq_sge = MAX_SEND_SGE,
        .max_rq_sge = MAX_RECV_SGE,
        .inline_buf_size = MAX_INLINE,
        .inline_buf_size_ex = MAX_INLINE,
        .device_caps = EFADV_DEVICE_ATTR_CAPS_RNR_RETRY | EFADV_DEVICE_ATTR_CAPS_CQ_WITH_SGID,
        .max_rdma_size = model >= MODEL_READS ? MAX_RDMA : 0,
    };
    if (inlen < offsetof(struct efadv_device_attr, device_caps))
        return EINVAL;
    if (model >= MODEL_READS)
        all.device_caps |= EFADV_DEVICE_ATTR_CAPS_RDMA_READ;
    if (model >= MODEL_WRITES)
        all.device_caps |=
            EFADV_DEVICE_ATTR_CAPS_RDMA_WRITE | EFADV_DEVICE_ATTR_CAPS_UNSOLICITED_WRITE_RECV;
    memset(attr, 0, inlen);
    memcpy(attr, &all, MIN(inlen, sizeof(all)));
    return 0;
}

static int query_port(struct ibv_context *context, uint8_t port_num, struct ibv_port_attr *attr,
                      size_t size)
{
    const struct ibv_port_attr all = {
        .state = IBV_PORT_ACTIVE,
        .max_mtu = IBV_MTU_4096,
        .active_mtu = IBV_MTU_4096,
        .gid_tbl_len = 1,
        .max_msg_sz = MAX_MESSAGE,
        .pkey_tbl_len = 1,
        .lmc = 1,
        .max_vl_num = 1,
        .active_width = WIDTH_4X,
        .active_speed = SPEED_EDR,
        .phys_state = LINK_UP,
    };
    (void)context;
    if (port_num != 1)
        return EINVAL;
    memset(attr, 0, size);
    memcpy(attr, &all, MIN(size, sizeof(all)));
    return 0;
}

/* The oldest form of the struct ends before `flags`. */
EXPORTED int ibv_query_port(struct ibv_context *context, uint8_t port_num,
                            struct _compat_ibv_port_attr *port_attr)
{
    return query_port(context, port_num, (struct ibv_port_attr *)port_attr,
                      offsetof(struct ibv_port_attr, flags));
}

/* Both tables have one entry. */
static int check_entry(uint32_t port_num, uint32_t index)
{
    if (port_num == 1 && index == 0)
        return 0;
    errno = EINVAL;
    return -1;
}

EXPORTED int ibv_query_gid(struct ibv_context *context, uint8_t port_num, int index,
                           union ibv_gid *gid)
{
    *gid = gid_of_device(context_of(context)->device);
    return check_entry(port_num, index);
}

EXPORTED int _ibv_query_gid_ex(struct ibv_context *context, uint32_t port_num, uint32_t gid_index,
                               struct ibv_gid_entry *entry, uint32_t flags, size_t entry_size)
{
    if (flags || entry_size < sizeof(*entry) || check_entry(port_num, gid_index) != 0)
        return EINVAL;
    *entry =
        (struct ibv_gid_entry){.gid = gid_of_device(context_of(context)->device), .port_num = 1};
    return 0;
}

EXPORTED ssize_t _ibv_query_gid_table(struct ibv_context *context, struct ibv_gid_entry *entries,
                                      size_t max_entries, uint32_t flags, size_t entry_size)
{
    return max_entries && _ibv_query_gid_ex(context, 1, 0, entries, flags, entry_size) == 0
               ? 1
               : -EINVAL;
}

EXPORTED int ibv_query_pkey(struct ibv_context *context, uint8_t port_num, int index, __be16 *pkey)
{
    (void)context;
    *pkey = htobe16(DEFAULT_PKEY);
    return check_entry(port_num, index);
}

EXPORTED int ibv_get_pkey_index(struct ibv_context *context, uint8_t port_num, __be16 pkey)
{
    (void)context;
    return check_entry(port_num, be16toh(pkey) != DEFAULT_PKEY);
}

/* There are none, so this blocks, or fails with EAGAIN. */
EXPORTED int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event)
{
    eventfd_t count;
    (void)event;
    eventfd_read(context->async_fd, &count);
    return -1;
}

EXPORTED int ibv_close_device(struct ibv_context *context)
{
    close(context->cmd_fd);
    close(context->async_fd);
    free(context_of(context));
    return 0;
}

EXPORTED struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    struct context *context = calloc(1, sizeof(*context));
    if (!context)
        return NULL;
    context->device = number_of(device);
    context->verbs.sz = sizeof(context->verbs);
    context->verbs.query_port = query_port;
    context->verbs.query_device_ex = query_device_ex;
    context->verbs.create_cq_ex = cq_create_ex;
    context->verbs.create_qp_ex = qp_create_ex;
    context->verbs.context = (struct ibv_context){
        .device = device,
        .ops = {.poll_cq = cq_poll,
                .req_notify_cq = cq_arm,
                .post_send = post_send,
                .post_recv = post_recv},
        .cmd_fd = link_open(),
        .async_fd = eventfd(0, EFD_CLOEXEC),
        .num_comp_vectors = COMPLETION_VECTORS,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .abi_compat = __VERBS_ABI_IS_EXTENDED,
    };
    struct ibv_context *verbs = &context->verbs.context;
    const struct reply reply =
        link_ask(verbs, (struct command){COMMAND_OPEN, .device = context->device});
    context->model = reply.model;
    if (!reply.error)
        return verbs;
    ibv_close_device(verbs);
    return fail_with(reply.error);
}
