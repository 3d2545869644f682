#include "drivers/verbs/queues/cq.h"

#include "drivers/sdk/memory.h"
#include "drivers/verbs/common/arguments.h"
#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/context.h"
#include "drivers/verbs/device/session.h"
#include "drivers/verbs/memory/pd.h"

enum {
    DEFAULT_CQE = 1023,
    LARGEST_ENTRY = 256, /* bytes, with room for a queue that is rounded up */
};

SIGNATURE(ibv_create_comp_channel, RETURNS_POINTER, PARAMETERS(ARG_POINTER(context)),
          .result = {NEW_RESOURCE("channel")});
SIGNATURE(ibv_destroy_comp_channel, RETURNS_ERRNO, PARAMETERS(ARG_FREED(channel)));

static const struct field channel_args[] = {CONTEXT_ROW, {0}};

static bool channel_create(struct call *call, struct object *object)
{
    struct ibv_comp_channel **channel = object->data;
    struct ibv_context *context = call_context(call);

    *channel = MADE(call, ibv_create_comp_channel, context);
    return *channel != NULL;
}

static bool channel_destroy(struct call *call, struct object *object)
{
    struct ibv_comp_channel **channel = object->data;

    return CALLED(call, ibv_destroy_comp_channel, *channel);
}

static const struct object_type channel_type = {
    .name = "comp_channel",
    .help = "A channel for completion events (ibv_create_comp_channel)",
    .args = channel_args,
    .size = sizeof(struct ibv_comp_channel *),
    .create = channel_create,
    .destroy = channel_destroy,
};

#define WITH(name) CONSTANT(IBV_WC_EX_WITH_, name)
static CONSTANT_SET(cq_wc_flags, WITH(BYTE_LEN), WITH(IMM), WITH(QP_NUM), WITH(SRC_QP), WITH(SLID),
                    WITH(SL), WITH(DLID_PATH_BITS), WITH(COMPLETION_TIMESTAMP), WITH(CVLAN),
                    WITH(FLOW_TAG), WITH(COMPLETION_TIMESTAMP_WALLCLOCK));

static CONSTANT_SET(cq_flags, CONSTANT(IBV_CREATE_CQ_ATTR_, SINGLE_THREADED),
                    CONSTANT(IBV_CREATE_CQ_ATTR_, IGNORE_OVERRUN));

static CONSTANT_SET(cq_init_mask, CONSTANT(IBV_CQ_INIT_ATTR_MASK_, FLAGS),
                    CONSTANT(IBV_CQ_INIT_ATTR_MASK_, PD));

static const struct c_struct cq_layout =
    LAYOUT(struct ibv_cq, MEMBER(struct ibv_cq, cqe, C_SIGNED));

static const struct c_struct cq_ex_layout =
    LAYOUT(struct ibv_cq_ex, MEMBER(struct ibv_cq_ex, cqe, C_SIGNED));

#define INIT_MEMBER(...) MEMBER(struct ibv_cq_init_attr_ex, __VA_ARGS__)
static const struct c_struct init_layout = LAYOUT(
    struct ibv_cq_init_attr_ex, INIT_MEMBER(cqe, C_UNSIGNED), INIT_MEMBER(cq_context, C_HEX),
    INIT_MEMBER(channel, C_POINTER), INIT_MEMBER(comp_vector, C_UNSIGNED),
    INIT_MEMBER(wc_flags, C_FLAGS, .constants = &cq_wc_flags),
    INIT_MEMBER(comp_mask, C_FLAGS, .constants = &cq_init_mask),
    INIT_MEMBER(flags, C_FLAGS, .constants = &cq_flags), INIT_MEMBER(parent_domain, C_POINTER));

SIGNATURE(ibv_create_cq, RETURNS_POINTER,
          PARAMETERS(ARG_POINTER(context), ARG(cqe, C_SIGNED), ARG(cq_context, C_HEX),
                     ARG_POINTER(channel), ARG(comp_vector, C_SIGNED)),
          .result = {NEW_RESOURCE("cq"), .layout = &cq_layout});
SIGNATURE(ibv_create_cq_ex, RETURNS_POINTER,
          PARAMETERS(ARG_POINTER(context),
                     ARG_IN(cq_attr, struct ibv_cq_init_attr_ex, init_layout)),
          .result = {NEW_RESOURCE("cq"), .layout = &cq_ex_layout});
SIGNATURE(ibv_cq_ex_to_cq, RETURNS_VALUE, PARAMETERS(ARG_POINTER(cq)),
          .result = {.form = C_POINTER}, .quiet = QUIET_ALWAYS);
SIGNATURE(ibv_resize_cq, RETURNS_ERRNO, PARAMETERS(ARG_CHANGED(cq, cq_layout), ARG(cqe, C_SIGNED)));
static SIGNATURE(ibv_ack_cq_events, RETURNS_NOTHING,
                 PARAMETERS(ARG_POINTER(cq), ARG(nevents, C_UNSIGNED)));
SIGNATURE(ibv_destroy_cq, RETURNS_ERRNO, PARAMETERS(ARG_FREED(cq)));

#define IN_INIT(member) AT(struct ibv_cq_init_attr_ex, member)

static const struct field cq_args[] = {
    F_INTEGER("cqe", "The least number of entries; by default 1023 or the device's limit",
              IN_INIT(cqe)),
    F_OBJECT("channel", "comp_channel", "Where its events go"),
    F_INTEGER("comp_vector", "Which interrupt signals them", IN_INIT(comp_vector)),
    F_INTEGER("cq_context", "Comes back with each event", .hex = true, IN_INIT(cq_context)),
    F_BOOL("extended", "Uses ibv_create_cq_ex and ibv_start_poll, as the next three keys do"),
    F_FLAGS("wc_flags", cq_wc_flags, "The fields to read; by default the standard ones",
            IN_INIT(wc_flags)),
    F_FLAGS("flags", cq_flags, "How it behaves", IN_INIT(flags),
            .mask = IBV_CQ_INIT_ATTR_MASK_FLAGS),
    F_OBJECT("parent_domain", "parent_domain", "The domain that it allocates from"),
    CONTEXT_ROW,
    {0},
};

static const struct field cq_fields[] = {
    F_INTEGER("cqe", "How many entries it really has", .is_signed = true, AT(struct ibv_cq, cqe)),
    F_INTEGER("cq_context", "Its context value", .hex = true, AT(struct ibv_cq, cq_context)),
    {0},
};

bool queue_creation_failed(struct call *call, int error, uint64_t entries, const char *function)
{
    return memory_registration_failed(call, error, entries * LARGEST_ENTRY, function);
}

static bool create_extended(struct call *call, struct verbs_cq *data,
                            struct ibv_cq_init_attr_ex *attr)
{
    struct ibv_context *context = call_context(call);
    const struct object *parent = record_object(call_args(call), "parent_domain");

    if (parent) {
        attr->parent_domain = pd_of(parent);
        attr->comp_mask |= IBV_CQ_INIT_ATTR_MASK_PD;
    }
    data->wc_flags = attr->wc_flags;
    data->extended = LIBRARY(ibv_create_cq_ex, context, attr);
    if (!data->extended)
        return queue_creation_failed(call, errno, attr->cqe, "ibv_create_cq_ex");
    data->cq = LIBRARY(ibv_cq_ex_to_cq, data->extended);
    return true;
}

static bool cq_create(struct call *call, struct object *object)
{
    const struct verbs_session *session = call_session(call);
    const struct record *args = call_args(call);
    const struct object *channel = record_object(args, "channel");
    struct ibv_context *context = call_context(call);
    struct verbs_cq *data = object->data;
    struct ibv_cq_init_attr_ex attr = {
        .cqe = arg_within(args, "cqe", DEFAULT_CQE, session->device.orig_attr.max_cqe),
        .channel = channel ? *(struct ibv_comp_channel **)channel->data : NULL,
        .wc_flags = IBV_WC_STANDARD_FLAGS,
    };

    attr.comp_mask = record_to_struct(args, &attr);
    if (record_bool(args, "extended") || attr.comp_mask || record_has(args, "wc_flags") ||
        record_has(args, "parent_domain"))
        return create_extended(call, data, &attr);
    data->cq = LIBRARY(ibv_create_cq, context, (int)attr.cqe, attr.cq_context, attr.channel,
                       (int)attr.comp_vector);
    return data->cq || queue_creation_failed(call, errno, attr.cqe, "ibv_create_cq");
}

static void cq_describe(const struct object *object, struct record *fields)
{
    record_from_struct(fields, ((const struct verbs_cq *)object->data)->cq);
}

void cq_acknowledge(struct verbs_cq *cq, unsigned int events)
{
    LIBRARY_VOID(ibv_ack_cq_events, cq->cq, events);
    cq->unacknowledged_events -= events;
}

static bool cq_destroy(struct call *call, struct object *object)
{
    struct verbs_cq *data = object->data;

    if (data->unacknowledged_events)
        cq_acknowledge(data, data->unacknowledged_events);
    return CALLED(call, ibv_destroy_cq, data->cq);
}

const struct object_type cq_type = {
    .name = "cq",
    .help = "A completion queue (ibv_create_cq, ibv_create_cq_ex)",
    .args = cq_args,
    .fields = cq_fields,
    .size = sizeof(struct verbs_cq),
    .has_default = true,
    .create = cq_create,
    .describe = cq_describe,
    .destroy = cq_destroy,
};

struct verbs_cq *call_cq(struct call *call, const char *name)
{
    const struct object *object = call_object(call, name, &cq_type);

    return object ? object->data : NULL;
}

const struct object *find_cq(const struct ibv_cq *cq)
{
    const struct object *object = NULL;

    while ((object = object_next(&cq_type, object)) &&
           ((const struct verbs_cq *)object->data)->cq != cq)
        continue;
    return object;
}

#define CQ_ROW F_OBJECT("cq", "cq", "The completion queue")

static const struct field resize_args[] = {
    CQ_ROW,
    F_INTEGER("cqe", "The least number of entries", .required = true, .width = 4),
    {0},
};

static bool resize_cq(struct call *call)
{
    struct object *object = call_object(call, "cq", &cq_type);
    const int cqe = record_u64(call_args(call), "cqe");

    if (!object)
        return false;
    struct ibv_cq *cq = ((struct verbs_cq *)object->data)->cq;
    object_changed(object);
    return CALLED(call, ibv_resize_cq, cq, cqe);
}

static CONSTANT_SET(cq_attr_mask, CONSTANT(IBV_CQ_ATTR_, MODERATE));

static const struct c_struct modify_layout =
    LAYOUT(struct ibv_modify_cq_attr,
           MEMBER(struct ibv_modify_cq_attr, attr_mask, C_FLAGS, .constants = &cq_attr_mask),
           MEMBER(struct ibv_modify_cq_attr, moderate.cq_count, C_UNSIGNED),
           MEMBER(struct ibv_modify_cq_attr, moderate.cq_period, C_UNSIGNED));

static SIGNATURE(ibv_modify_cq, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(cq),
                            ARG_IN(cq_attr, struct ibv_modify_cq_attr, modify_layout)));

#define MODERATION(member)                                                                         \
    AT(struct ibv_modify_cq_attr, moderate.member), .mask = IBV_CQ_ATTR_MODERATE

static const struct field modify_args[] = {
    CQ_ROW,
    F_INTEGER("cq_count", "The completions that make an event", MODERATION(cq_count)),
    F_INTEGER("cq_period", "The longest delay of an event, in us", MODERATION(cq_period)),
    F_FLAGS("attr_mask", cq_attr_mask, "What changes; by default what is given", .width = 4),
    {0},
};

static bool modify_cq(struct call *call)
{
    const struct verbs_cq *cq = call_cq(call, "cq");
    struct ibv_modify_cq_attr attr = {0};
    const uint32_t given = record_to_struct(call_args(call), &attr);

    attr.attr_mask = record_u64_or(call_args(call), "attr_mask", given);
    return cq && CALLED(call, ibv_modify_cq, cq->cq, &attr);
}

static const struct operation operations[] = {
    {"resize_cq", "Changes a completion queue's size", resize_args, NULL, resize_cq},
    {"modify_cq", "Moderates a completion queue's events", modify_args, NULL, modify_cq},
    {0},
};

const struct module cq_module = {
    .types = (const struct object_type *const[]){&cq_type, &channel_type, NULL},
    .operations = operations,
};
