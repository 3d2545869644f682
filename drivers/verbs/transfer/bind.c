#include "drivers/verbs/transfer/bind.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/memory/mw.h"
#include "drivers/verbs/queues/qp.h"

static const struct c_struct bind_layout =
    LAYOUT(struct ibv_mw_bind, MEMBER(struct ibv_mw_bind, wr_id, C_UNSIGNED),
           MEMBER(struct ibv_mw_bind, send_flags, C_FLAGS, .constants = &send_flags),
           MEMBER(struct ibv_mw_bind, bind_info, C_STRUCT, .layout = &bind_info_layout));

static SIGNATURE(ibv_bind_mw, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(qp), ARG_CHANGED(mw, mw_layout),
                            ARG_IN(mw_bind, struct ibv_mw_bind, bind_layout)));

static const struct field bind_args[] = {
    F_OBJECT("qp", "qp", "The queue pair that carries the bind", .required = true),
    F_OBJECT("mw", "mw", "The window", .required = true),
    BIND_ROWS,
    F_INTEGER("offset", "Where in the region"),
    F_INTEGER("length", "How much; by default the rest of it, and 0 unbinds"),
    F_INTEGER("addr", "In place of the region's address", .hex = true),
    F_FLAGS("send_flags", send_flags, "Its flags", .fallback = "signaled", .width = 4),
    F_INTEGER("wr_id", "Comes back in its completion"),
    {0},
};

static bool bind_mw(struct call *call)
{
    const struct record *args = call_args(call);
    struct object *object = record_object(args, "mw");
    struct ibv_qp *qp = call_qp(call)->qp;
    struct ibv_mw *mw = mw_of(call, object);
    struct ibv_mw_bind bind = {
        .wr_id = record_u64(args, "wr_id"),
        .send_flags = record_u64(args, "send_flags"),
    };

    if (!mw || !mw_bind_info(call, args, &bind.bind_info))
        return false;
    if (!CALLED(call, ibv_bind_mw, qp, mw, &bind))
        return false;
    mw_bound(object, mw->rkey, &bind.bind_info);
    return true;
}

static const struct operation operations[] = {
    {"bind_mw", "Posts the bind of a type 1 window", bind_args, NULL, bind_mw},
    {0},
};

const struct module bind_module = {.operations = operations};
