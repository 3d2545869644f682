#include "drivers/verbs/transfer/flush.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/transfer/send_wr.h"

static CONSTANT_SET(placement_types, CONSTANT(IBV_FLUSH_, GLOBAL),
                    CONSTANT(IBV_FLUSH_, PERSISTENT));
static CONSTANT_SET(selectivity_levels, CONSTANT(IBV_FLUSH_, RANGE), CONSTANT(IBV_FLUSH_, MR));

static const struct field flush_args[] = {
    F_OBJECT("qp", "qp", "The queue pair, with flush among its send_ops_flags", .required = true),
    F_REMOTE("remote", "mr mw", "The remote memory, which gives remote_addr, len and rkey"),
    F_INTEGER("remote_offset", "Where in it"),
    F_INTEGER("remote_addr", "In place of its address", .hex = true),
    F_INTEGER("len", "How much; by default the rest of it"),
    F_INTEGER("rkey", "In place of its key", .hex = true, .width = 4),
    F_FLAGS("type", placement_types, "How far earlier writes must have got", .fallback = "global",
            .width = 1),
    F_ENUM("level", selectivity_levels, "Those to the range, or to the whole region",
           .fallback = "range", .width = 1),
    F_FLAGS("send_flags", send_flags, "Its flags, in place of the default", .fallback = "signaled",
            .width = 4),
    F_INTEGER("wr_id", "Comes back in its completion"),
    {0},
};

#ifndef VERBS_SINCE_45

static bool wr_flush(struct call *call)
{
    return call_unsupported(call, EOPNOTSUPP, "ibv_wr_flush, which came with rdma-core 45");
}

#else

static SIGNATURE(ibv_wr_flush, RETURNS_NOTHING,
                 PARAMETERS(BUILDER_QP, ARG(rkey, C_HEX), ARG(remote_addr, C_HEX),
                            ARG(len, C_UNSIGNED), ARG(type, C_FLAGS, .constants = &placement_types),
                            ARG(level, C_CONSTANT, .constants = &selectivity_levels)));

static uint64_t remote_field(const struct record *args, const char *name)
{
    const struct record *remote = record_child(args, "remote");

    return remote ? record_u64(remote, name) : 0;
}

/* The man page's table lists a data setter, but the request has no local memory. */
static bool wr_flush(struct call *call)
{
    const struct record *args = call_args(call);
    const struct verbs_qp *qp = call_qp(call);
    const uint64_t offset = record_u64(args, "remote_offset");
    const uint64_t whole = remote_field(args, "length");

    if (!(qp->send_ops_flags & IBV_QP_EX_WITH_FLUSH))
        return call_misuse(call, "flush is not among the queue pair's send_ops_flags");

    struct ibv_qp_ex *extended = wr_begin(call, qp);
    if (!extended)
        return false;
    extended->wr_id = record_u64(args, "wr_id");
    extended->wr_flags = record_u64(args, "send_flags");
    LIBRARY_VOID(ibv_wr_flush, extended, record_u64_or(args, "rkey", remote_field(args, "rkey")),
                 record_u64_or(args, "remote_addr", remote_field(args, "iova")) + offset,
                 record_u64_or(args, "len", offset < whole ? whole - offset : 0),
                 record_u64(args, "type"), record_u64(args, "level"));
    if (qp->qp->qp_type == IBV_QPT_XRC_SEND)
        LIBRARY_VOID(ibv_wr_set_xrc_srqn, extended, qp->peer.srq_num);
    return CALLED(call, ibv_wr_complete, extended);
}

#endif

static const struct operation operations[] = {
    {"wr_flush", "Posts a request that completes once earlier writes are visible, or persistent",
     flush_args, NULL, wr_flush},
    {0},
};

const struct module flush_module = {.operations = operations};
