#include "drivers/verbs/transfer/recv.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/memory/scatter.h"
#include "drivers/verbs/queues/qp.h"
#include "drivers/verbs/queues/srq.h"
#include "drivers/verbs/transfer/post.h"
#include "drivers/verbs/transfer/request.h"

static const struct field next_rows[];

#define RECEIVE_ROWS                                                                               \
    SCATTER_ROWS, F_INTEGER("wr_id", "Comes back in its completion"), COPIES_ROW,                  \
        F_RECORD("next", next_rows, "The next request of the chain")

static const struct field next_rows[] = {RECEIVE_ROWS, {0}};

static const struct field post_recv_args[] = {
    F_OBJECT("qp", "qp", "The queue pair; for xrc, its SRQ takes the request", .required = true),
    RECEIVE_ROWS,
    {0},
};

static const struct field post_srq_recv_args[] = {
    F_OBJECT("srq", "srq", "The shared receive queue", .required = true),
    RECEIVE_ROWS,
    {0},
};

static const struct field post_results[] = {BAD_WR_ROW, {0}};

static bool build_chain(struct call *call, struct ibv_recv_wr *chain)
{
    struct ibv_recv_wr *wr = chain;

    for (const struct record *request = call_args(call); request;
         request = record_child(request, "next")) {
        const uint64_t wr_id = record_u64(request, "wr_id");
        const uint64_t copies = record_u64(request, "copies");
        struct scatter_list list;

        if (!scatter_list_build(call, request, SCATTER_REGISTERED, &list))
            return false;
        for (uint64_t copy = 0; copy < copies; copy++, wr++) {
            *wr = (struct ibv_recv_wr){
                .wr_id = wr_id + copy, .sg_list = list.entries, .num_sge = list.count};
            if (wr != chain)
                wr[-1].next = wr;
        }
    }
    return true;
}

/* `queue` is the library's SRQ or queue pair. */
static bool post(struct call *call, bool to_srq, void *queue)
{
    const size_t length = chain_length(call);
    struct ibv_recv_wr *chain = call_alloc(call, length + 1, sizeof(*chain));
    struct ibv_recv_wr *bad_wr = NULL;

    if (length == 0 || !build_chain(call, chain))
        return false;
    if (to_srq ? CALLED(call, ibv_post_srq_recv, queue, chain, &bad_wr)
               : CALLED(call, ibv_post_recv, queue, chain, &bad_wr))
        return true;
    put_bad_wr(call, bad_wr, chain, length, sizeof(*chain));
    return false;
}

static bool post_recv(struct call *call)
{
    const struct verbs_qp *qp = call_qp(call);

    return qp->type == QP_TYPE_XRC ? post(call, true, qp->srq) : post(call, false, qp->qp);
}

static bool post_srq_recv(struct call *call)
{
    const struct verbs_srq *srq = record_object(call_args(call), "srq")->data;

    return post(call, true, srq->srq);
}

static const struct operation operations[] = {
    {"post_recv", "Posts receives to a queue pair", post_recv_args, post_results, post_recv},
    {"post_srq_recv", "Posts receives to a shared receive queue", post_srq_recv_args, post_results,
     post_srq_recv},
    {0},
};

const struct module recv_module = {.operations = operations};
