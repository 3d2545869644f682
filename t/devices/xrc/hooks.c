/* Where the stand-in gets in: the library's exported functions, and each context's table. */
#include "t/devices/xrc/domain.h"
#include "t/devices/xrc/receiver.h"
#include "t/devices/xrc/sender.h"
#include "t/devices/xrc/srq.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    XRC_SEND_OPS = (IBV_QP_EX_WITH_SEND_WITH_INV << 1) - 1
};

static bool is_xrc(enum ibv_qp_type type)
{
    return type == IBV_QPT_XRC_SEND || type == IBV_QPT_XRC_RECV;
}

/* The firmware's version is in the header of every run, so none passes for a device's. */
static void declare(struct ibv_device_attr *attr)
{
    attr->device_cap_flags |= IBV_DEVICE_XRC;
    snprintf(attr->fw_ver, sizeof(attr->fw_ver), "XRC stand-in");
}

static int query_device_ex(struct ibv_context *context,
                           const struct ibv_query_device_ex_input *input,
                           struct ibv_device_attr_ex *attr, size_t size)
{
    const int error = provider.query_device_ex(context, input, attr, size);

    declare(&attr->orig_attr);
    if (size >= offsetof(struct ibv_device_attr_ex, tso_caps))
        attr->device_cap_flags_ex |= IBV_DEVICE_XRC;
    return error;
}

static struct ibv_srq *create_srq_ex(struct ibv_context *context, struct ibv_srq_init_attr_ex *attr)
{
    if (attr->comp_mask & IBV_SRQ_INIT_ATTR_TYPE && attr->srq_type == IBV_SRQT_XRC)
        return srq_create(context, attr);
    return provider.create_srq_ex(context, attr);
}

static bool takes_xrc_srq(const struct ibv_srq *srq)
{
    return srq_is_xrc(srq) && refuse(EINVAL, "no queue pair can be attached to an XRC SRQ");
}

static struct ibv_qp *create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr)
{
    if (attr->qp_type == IBV_QPT_XRC_RECV)
        return receiver_create(attr);
    if (attr->qp_type != IBV_QPT_XRC_SEND)
        return takes_xrc_srq(attr->srq) ? NULL : provider.create_qp_ex(context, attr);
    if (attr->comp_mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS && attr->send_ops_flags & ~XRC_SEND_OPS) {
        refuse(EOPNOTSUPP, "XRC has no such builder");
        return NULL;
    }
    return sender_create(context, attr);
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr)
{
    if (!is_xrc(qp->qp_type))
        return provider.context.ops.post_send(qp, wr, bad_wr);
    if (qp->qp_type == IBV_QPT_XRC_SEND)
        return sender_post(qp, wr, bad_wr);
    *bad_wr = wr;
    return refuse(EINVAL, "a receiving half has no send queue");
}

static int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad_wr)
{
    if (!is_xrc(qp->qp_type))
        return provider.context.ops.post_recv(qp, wr, bad_wr);
    *bad_wr = wr;
    return refuse(EINVAL, "XRC receives go to an SRQ");
}

static int bind_mw(struct ibv_qp *qp, struct ibv_mw *mw, struct ibv_mw_bind *bind)
{
    return is_xrc(qp->qp_type) ? refuse(EOPNOTSUPP, "it binds no type 1 window")
                               : provider.context.ops.bind_mw(qp, mw, bind);
}

EXPORTED struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    if (!getenv("RDMASPEC_GUEST") || strncmp(device->name, "rxe", strlen("rxe")) != 0)
        errx(EXIT_FAILURE, "XRC stand-in: it runs only on Soft-RoCE in the guest");

    struct ibv_context *context = REAL(ibv_open_device)(device);
    if (!context)
        return NULL;

    struct verbs_context *table = verbs_get_ctx(context);
    provider = *table;
    table->query_device_ex = query_device_ex;
    table->open_xrcd = domain_open;
    table->close_xrcd = domain_close;
    table->create_srq_ex = create_srq_ex;
    table->get_srq_num = srq_get_number;
    table->create_qp_ex = create_qp_ex;
    table->open_qp = receiver_open;
    context->ops.post_send = post_send;
    context->ops.post_recv = post_recv;
    context->ops.bind_mw = bind_mw;
    context->ops.poll_cq = sender_poll;
    return context;
}

EXPORTED int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *device_attr)
{
    const int error = REAL(ibv_query_device)(context, device_attr);

    declare(device_attr);
    return error;
}

EXPORTED struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *qp_init_attr)
{
    struct ibv_qp_init_attr_ex extended = {.comp_mask = IBV_QP_INIT_ATTR_PD, .pd = pd};

    if (!is_xrc(qp_init_attr->qp_type))
        return takes_xrc_srq(qp_init_attr->srq) ? NULL : REAL(ibv_create_qp)(pd, qp_init_attr);
    memcpy(&extended, qp_init_attr, offsetof(struct ibv_qp_init_attr_ex, comp_mask));

    struct ibv_qp *qp = create_qp_ex(pd->context, &extended);
    qp_init_attr->cap = extended.cap;
    return qp;
}

EXPORTED int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    if (qp->qp_type == IBV_QPT_XRC_SEND)
        return sender_modify(qp, attr, attr_mask);
    return qp->qp_type == IBV_QPT_XRC_RECV ? receiver_modify(qp, attr, attr_mask)
                                           : REAL(ibv_modify_qp)(qp, attr, attr_mask);
}

EXPORTED int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask,
                          struct ibv_qp_init_attr *init_attr)
{
    if (qp->qp_type == IBV_QPT_XRC_SEND)
        return sender_query(qp, attr, attr_mask, init_attr);
    return qp->qp_type == IBV_QPT_XRC_RECV ? receiver_query(qp, attr, init_attr)
                                           : REAL(ibv_query_qp)(qp, attr, attr_mask, init_attr);
}

EXPORTED int ibv_destroy_qp(struct ibv_qp *qp)
{
    if (qp->qp_type == IBV_QPT_XRC_SEND)
        return sender_destroy(qp);
    return qp->qp_type == IBV_QPT_XRC_RECV ? receiver_destroy(qp) : REAL(ibv_destroy_qp)(qp);
}

EXPORTED int ibv_destroy_srq(struct ibv_srq *srq)
{
    return srq_is_xrc(srq) ? srq_destroy(srq) : REAL(ibv_destroy_srq)(srq);
}

EXPORTED int ibv_destroy_cq(struct ibv_cq *cq)
{
    if (srq_uses_cq(cq))
        return refuse(EBUSY, "an XRC SRQ completes on this queue");

    const int error = REAL(ibv_destroy_cq)(cq);
    if (!error)
        sender_forget_cq(cq);
    return error;
}
