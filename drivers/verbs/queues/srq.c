#include "drivers/verbs/queues/srq.h"

#include "drivers/verbs/common/arguments.h"
#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/attributes.h"
#include "drivers/verbs/device/session.h"
#include "drivers/verbs/memory/pd.h"
#include "drivers/verbs/queues/cq.h"

static CONSTANT_SET(srq_types, CONSTANT(IBV_SRQT_, BASIC), CONSTANT(IBV_SRQT_, XRC));
static CONSTANT_SET(srq_attr_mask, CONSTANT(IBV_SRQ_, MAX_WR), CONSTANT(IBV_SRQ_, LIMIT));

static CONSTANT_SET(srq_init_mask, CONSTANT(IBV_SRQ_INIT_ATTR_, TYPE),
                    CONSTANT(IBV_SRQ_INIT_ATTR_, PD), CONSTANT(IBV_SRQ_INIT_ATTR_, XRCD),
                    CONSTANT(IBV_SRQ_INIT_ATTR_, CQ));

static const struct c_struct attr_layout =
    LAYOUT(struct ibv_srq_attr, MEMBER(struct ibv_srq_attr, max_wr, C_UNSIGNED),
           MEMBER(struct ibv_srq_attr, max_sge, C_UNSIGNED),
           MEMBER(struct ibv_srq_attr, srq_limit, C_UNSIGNED));

static const struct c_struct init_layout =
    LAYOUT(struct ibv_srq_init_attr,
           MEMBER(struct ibv_srq_init_attr, attr, C_STRUCT, .layout = &attr_layout));

#define EXTENDED_MEMBER(...) MEMBER(struct ibv_srq_init_attr_ex, __VA_ARGS__)
static const struct c_struct extended_layout = LAYOUT(
    struct ibv_srq_init_attr_ex, EXTENDED_MEMBER(attr, C_STRUCT, .layout = &attr_layout),
    EXTENDED_MEMBER(comp_mask, C_FLAGS, .constants = &srq_init_mask),
    EXTENDED_MEMBER(srq_type, C_CONSTANT, .constants = &srq_types), EXTENDED_MEMBER(pd, C_POINTER),
    EXTENDED_MEMBER(xrcd, C_POINTER), EXTENDED_MEMBER(cq, C_POINTER));

SIGNATURE(ibv_create_srq, RETURNS_POINTER,
          PARAMETERS(ARG_POINTER(pd),
                     ARG_IN_OUT(srq_init_attr, struct ibv_srq_init_attr, init_layout)),
          .result = {NEW_RESOURCE("srq")});
static SIGNATURE(ibv_create_srq_ex, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_IN_OUT(srq_init_attr_ex, struct ibv_srq_init_attr_ex,
                                       extended_layout)),
                 .result = {NEW_RESOURCE("srq")});
static SIGNATURE(ibv_get_srq_num, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(srq),
                            ARG(srq_num, C_UNSIGNED, TO(uint32_t), .direction = C_OUT)));
static SIGNATURE(ibv_modify_srq, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(srq),
                            ARG_IN_OUT(srq_attr, struct ibv_srq_attr, attr_layout),
                            ARG(srq_attr_mask, C_FLAGS, .constants = &srq_attr_mask)));
SIGNATURE(ibv_query_srq, RETURNS_ERRNO,
          PARAMETERS(ARG_POINTER(srq), ARG_OUT(srq_attr, struct ibv_srq_attr, attr_layout)));
SIGNATURE(ibv_destroy_srq, RETURNS_ERRNO, PARAMETERS(ARG_FREED(srq)));

#define IN_ATTR(member) AT(struct ibv_srq_attr, member)
#define MAX_WR_ROW F_INTEGER("max_wr", "The most receives", IN_ATTR(max_wr), .mask = IBV_SRQ_MAX_WR)
#define MAX_SGE_ROW F_INTEGER("max_sge", "The most entries in each", IN_ATTR(max_sge))
#define LIMIT_ROW                                                                                  \
    F_INTEGER("srq_limit", "An event comes once fewer receives are left", IN_ATTR(srq_limit),      \
              .mask = IBV_SRQ_LIMIT)

static const struct field srq_args[] = {
    MAX_WR_ROW,
    MAX_SGE_ROW,
    LIMIT_ROW,
    F_OBJECT("pd", PD_TYPES, "The protection domain of its receives' memory"),
    F_ENUM("srq_type", srq_types, "Its type; giving one uses ibv_create_srq_ex", .width = 4),
    F_OBJECT("xrcd", "xrcd", "XRC: its domain"),
    F_OBJECT("cq", "cq", "XRC: where its receives complete"),
    {0},
};

static const struct field srq_fields[] = {
    MAX_WR_ROW,
    MAX_SGE_ROW,
    F_INTEGER("srq_num", "XRC: the number that senders give"),
    {0},
};

static bool create_extended(struct call *call, struct verbs_srq *data,
                            struct ibv_srq_init_attr_ex *attr)
{
    attr->attr = data->granted;
    attr->comp_mask |= IBV_SRQ_INIT_ATTR_TYPE | IBV_SRQ_INIT_ATTR_PD;
    attr->pd = call_pd(call);
    if (!attr->pd)
        return false;
    data->srq = LIBRARY(ibv_create_srq_ex, attr->pd->context, attr);
    data->granted = attr->attr;
    return data->srq || queue_creation_failed(call, errno, attr->attr.max_wr, "ibv_create_srq_ex");
}

bool srq_create_xrc(struct call *call, struct verbs_srq *srq, struct ibv_cq *cq)
{
    struct ibv_srq_init_attr_ex attr = {
        .comp_mask = IBV_SRQ_INIT_ATTR_XRCD | IBV_SRQ_INIT_ATTR_CQ,
        .srq_type = IBV_SRQT_XRC,
        .xrcd = call_xrcd(call),
        .cq = cq,
    };

    if (!attr.xrcd || !create_extended(call, srq, &attr))
        return false;
    if (CALLED(call, ibv_get_srq_num, srq->srq, &srq->srq_num))
        return true;
    CALLED(call, ibv_destroy_srq, srq->srq);
    return false;
}

static bool create_plain(struct call *call, struct verbs_srq *data)
{
    struct ibv_pd *pd = call_pd(call);
    struct ibv_srq_init_attr attr = {.attr = data->granted};

    if (!pd)
        return false;
    data->srq = LIBRARY(ibv_create_srq, pd, &attr);
    data->granted = attr.attr;
    return data->srq || queue_creation_failed(call, errno, attr.attr.max_wr, "ibv_create_srq");
}

static bool create_object(struct call *call, struct object *object)
{
    const struct verbs_session *session = call_session(call);
    const struct ibv_device_attr *device = &session->device.orig_attr;
    const struct record *args = call_args(call);
    struct verbs_srq *data = object->data;
    struct ibv_srq_init_attr_ex attr = {.srq_type = record_u64(args, "srq_type")};

    data->granted.max_wr = arg_within(args, "max_wr", DEFAULT_QUEUE_WR, device->max_srq_wr);
    data->granted.max_sge = arg_within(args, "max_sge", DEFAULT_QUEUE_SGE, device->max_srq_sge);
    data->granted.srq_limit = record_u64(args, "srq_limit");
    if (!record_has(args, "srq_type"))
        return create_plain(call, data);
    if (attr.srq_type != IBV_SRQT_XRC)
        return create_extended(call, data, &attr);

    const struct verbs_cq *cq = call_cq(call, "cq");
    return cq && srq_create_xrc(call, data, cq->cq);
}

static void describe(const struct object *object, struct record *fields)
{
    const struct verbs_srq *data = object->data;

    record_from_struct(fields, &data->granted);
    record_put_u64(fields, "srq_num", data->srq_num);
}

static bool destroy_object(struct call *call, struct object *object)
{
    return CALLED(call, ibv_destroy_srq, ((struct verbs_srq *)object->data)->srq);
}

const struct object_type srq_type = {
    .name = "srq",
    .help = "A shared receive queue (ibv_create_srq)",
    .args = srq_args,
    .fields = srq_fields,
    .size = sizeof(struct verbs_srq),
    .create = create_object,
    .describe = describe,
    .destroy = destroy_object,
};

#define SRQ_ROW F_OBJECT("srq", "srq", "The shared receive queue", .required = true)

static struct ibv_srq *call_srq(const struct call *call)
{
    return ((struct verbs_srq *)record_object(call_args(call), "srq")->data)->srq;
}

static const struct field modify_args[] = {
    SRQ_ROW,
    MAX_WR_ROW,
    MAX_SGE_ROW,
    LIMIT_ROW,
    F_FLAGS("srq_attr_mask", srq_attr_mask, "What changes; by default what is given", .width = 4),
    {0},
};

static bool modify_srq(struct call *call)
{
    struct ibv_srq *srq = call_srq(call);
    struct ibv_srq_attr attr = {0};
    const int given = record_to_struct(call_args(call), &attr);
    const int mask = record_u64_or(call_args(call), "srq_attr_mask", given);

    return CALLED(call, ibv_modify_srq, srq, &attr, mask);
}

static const struct field query_args[] = {SRQ_ROW, {0}};
static const struct field query_results[] = {MAX_WR_ROW, MAX_SGE_ROW, LIMIT_ROW, {0}};

static bool query_srq(struct call *call)
{
    struct ibv_srq *srq = call_srq(call);
    struct ibv_srq_attr attr;

    poison(&attr, sizeof(attr));
    if (!CALLED(call, ibv_query_srq, srq, &attr))
        return false;
    record_from_struct(call_result(call), &attr);
    return true;
}

static const struct operation operations[] = {
    {"modify_srq", "Resizes a shared receive queue, or arms its limit", modify_args, NULL,
     modify_srq},
    {"query_srq", "Reads a shared receive queue's attributes", query_args, query_results,
     query_srq},
    {0},
};

const struct module srq_module = {
    .types = (const struct object_type *const[]){&srq_type, NULL},
    .operations = operations,
};
