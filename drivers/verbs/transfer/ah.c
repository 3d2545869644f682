#include "drivers/verbs/transfer/ah.h"

#include "drivers/verbs/device/context.h"
#include "drivers/verbs/device/gid.h"
#include "drivers/verbs/device/session.h"
#include "drivers/verbs/memory/buffer.h"
#include "drivers/verbs/memory/pd.h"
#include "drivers/verbs/queues/cq.h"
#include "drivers/verbs/queues/path.h"
#include "drivers/verbs/queues/qp.h"
#include "drivers/verbs/transfer/completion.h"

struct verbs_ah {
    struct ibv_ah *ah;
    struct ibv_ah_attr attr;
};

struct ibv_ah *ah_of(const struct object *object)
{
    return ((const struct verbs_ah *)object->data)->ah;
}

#define VECTOR_ROWS                                                                                \
    ADDRESS_VECTOR_ROWS("", struct verbs_ah, attr, 0),                                             \
        F_INTEGER("port_num", "The local port", AT(struct verbs_ah, attr.port_num))

#define FROM_WC_ROWS                                                                               \
    F_OBJECT("wc", "cq", "Leads back to the sender of the last completion taken from this queue"), \
        F_OBJECT("grh", LOCAL_TYPES, "The memory that received that message"),                     \
        F_INTEGER("offset", "Where in it the receive began")

static const struct field ah_args[] = {
    F_REMOTE("remote", "qp", "Leads to this queue pair's port; by default to the peer's own"),
    F_OBJECT("pd", PD_TYPES, "Its protection domain"),
    VECTOR_ROWS,
    FROM_WC_ROWS,
    {0},
};

static const struct field vector_rows[] = {VECTOR_ROWS, {0}};

static SIGNATURE(ibv_create_ah_from_wc, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(pd), ARG_IN(wc, struct ibv_wc, wc_layout), ARG_POINTER(grh),
                            ARG(port_num, C_UNSIGNED)),
                 .result = {NEW_RESOURCE("ah")});
static SIGNATURE(ibv_init_ah_from_wc, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(context), ARG(port_num, C_UNSIGNED),
                            ARG_IN(wc, struct ibv_wc, wc_layout), ARG_POINTER(grh),
                            ARG_OUT(ah_attr, struct ibv_ah_attr, ah_attr_layout)));

struct received {
    struct ibv_wc *wc;
    struct ibv_grh *grh;
    uint8_t port_num;
};

static bool call_received(struct call *call, struct received *received)
{
    const struct verbs_session *session = call_session(call);
    const struct record *args = call_args(call);
    const struct object *cq = record_object(args, "wc");
    const struct object *memory = record_object(args, "grh");

    if (!cq || !memory)
        return call_misuse(call, "`wc` and `grh` go together");
    *received = (struct received){
        .wc = &((struct verbs_cq *)cq->data)->last,
        .grh = (struct ibv_grh *)(uintptr_t)(((const struct verbs_mr *)memory->data)->buffer +
                                             record_u64(args, "offset")),
        .port_num = record_u64_or(args, "port_num", session->port_num),
    };
    return true;
}

static bool create_from_wc(struct call *call, struct verbs_ah *data, struct ibv_pd *pd)
{
    struct received received = {0};

    if (!call_received(call, &received))
        return false;
    data->ah = MADE(call, ibv_create_ah_from_wc, pd, received.wc, received.grh, received.port_num);
    return data->ah != NULL;
}

static bool create_object(struct call *call, struct object *object)
{
    const struct verbs_session *session = call_session(call);
    const struct record *args = call_args(call);
    const struct record *remote = record_child(args, "remote");
    struct verbs_ah *data = object->data;
    struct ibv_pd *pd = call_pd(call);
    const struct port_address destination =
        remote ? qp_address_from(remote).port
               : (struct port_address){session->gid.gid, session->port.lid};

    if (!pd)
        return false;
    if (record_has(args, "wc") || record_has(args, "grh"))
        return create_from_wc(call, data, pd);
    data->attr = address_vector(session, &destination);
    data->attr.is_global |= record_has(args, "dgid");
    record_to_struct(args, data);
    if (!call_gid(call, "dgid", &data->attr.grh.dgid))
        return false;
    data->ah = MADE(call, ibv_create_ah, pd, &data->attr);
    return data->ah != NULL;
}

static bool destroy_object(struct call *call, struct object *object)
{
    return CALLED(call, ibv_destroy_ah, ah_of(object));
}

static const struct object_type ah_type = {
    .name = "ah",
    .help = "An address handle (ibv_create_ah; with `wc`, ibv_create_ah_from_wc)",
    .args = ah_args,
    .size = sizeof(struct verbs_ah),
    .create = create_object,
    .destroy = destroy_object,
};

static const struct field init_args[] = {
    FROM_WC_ROWS,
    F_INTEGER("port_num", "The port that received it", .width = 1),
    CONTEXT_ROW,
    {0},
};

static bool init_ah_from_wc(struct call *call)
{
    struct ibv_context *context = call_context(call);
    struct received received = {0};
    struct verbs_ah found;

    poison(&found, sizeof(found));
    if (!call_received(call, &received) ||
        !CALLED(call, ibv_init_ah_from_wc, context, received.port_num, received.wc, received.grh,
                &found.attr))
        return false;
    record_from_struct(call_result(call), &found);
    record_put_gid(call_result(call), "dgid", &found.attr.grh.dgid);
    return true;
}

static const struct operation operations[] = {
    {"init_ah_from_wc", "Gives the way back to a UD message's sender", init_args, vector_rows,
     init_ah_from_wc},
    {0},
};

const struct module ah_module = {
    .types = (const struct object_type *const[]){&ah_type, NULL},
    .operations = operations,
};
