#include "drivers/verbs/probe/requests.h"

#include "drivers/verbs/queues/qp_attr.h"
#include "drivers/verbs/transfer/post.h"

enum {
    LONGEST_RNR_TIMER = 0,
};

/* Connected to itself, so that nothing leaves the port. On iWARP that cannot be: it stays idle. */
static bool make_ready(const struct trial *trial, struct verbs_qp *qp)
{
    const enum ibv_qp_state goal = is_iwarp(trial->session) ? IBV_QPS_INIT : IBV_QPS_RTS;

    qp->peer = qp->self = qp_own_address(trial->session, qp);

    struct ibv_qp_attr attr = qp_usual_attributes(trial->session, qp, &qp->self);
    attr.min_rnr_timer = LONGEST_RNR_TIMER;
    for (attr.qp_state = IBV_QPS_INIT; attr.qp_state <= goal; attr.qp_state++) {
        if (LIBRARY(ibv_modify_qp, qp->qp, &attr, qp_entry_mask(qp->qp, attr.qp_state)) != 0)
            return false;
    }
    if (qp->type != IBV_QPT_UD)
        return true;
    qp->ah = LIBRARY(ibv_create_ah, trial->pd, &attr.ah_attr);
    return qp->ah != NULL;
}

static int post(const struct verbs_qp *qp, enum ibv_wr_opcode opcode, unsigned int flags)
{
    const struct signature *signature = post_send_signature(qp->qp);
    struct ibv_send_wr wr = {.opcode = opcode, .send_flags = flags};
    struct ibv_send_wr *bad_wr = NULL;

    qp_address_request(qp, &wr);
    return library_error(signature, LIBRARY_AS(signature, ibv_post_send, qp->qp, &wr, &bad_wr));
}

static int enter(const struct verbs_qp *qp, enum ibv_qp_state state)
{
    struct ibv_qp_attr attr = {.qp_state = state};

    return library_error(&signature_of_ibv_modify_qp,
                         LIBRARY(ibv_modify_qp, qp->qp, &attr, IBV_QP_STATE));
}

static void probe_sends(const struct verbs_qp *qp, bool iwarp, struct refusals *refused)
{
    const unsigned int plain = IBV_SEND_SIGNALED;

    /* If the plainest is refused, another refusal tells nothing. RFC 5040 has no immediate data. */
    if (is_refusal(post(qp, IBV_WR_SEND, plain))) {
        refused->immediate = refused->write_immediate = iwarp;
        return;
    }
    refused->immediate = is_refusal(post(qp, IBV_WR_SEND_WITH_IMM, plain));
    refused->write_immediate =
        qp->type == IBV_QPT_UD || is_refusal(post(qp, IBV_WR_RDMA_WRITE_WITH_IMM, plain));
    refused->unsignaled = is_refusal(post(qp, IBV_WR_SEND, 0));
    refused->solicited = is_refusal(post(qp, IBV_WR_SEND, plain | IBV_SEND_SOLICITED));
    refused->fence = is_refusal(post(qp, IBV_WR_SEND, plain | IBV_SEND_FENCE));
    refused->post_in_err = enter(qp, IBV_QPS_ERR) == 0 && is_refusal(post(qp, IBV_WR_SEND, plain));
}

static void probe_idle(const struct verbs_qp *qp, bool iwarp, struct refusals *refused)
{
    struct ibv_recv_wr wr = {0};
    struct ibv_recv_wr *bad_wr = NULL;
    const int returned = LIBRARY(ibv_post_recv, qp->qp, &wr, &bad_wr);

    refused->empty_receive = is_refusal(library_error(&signature_of_ibv_post_recv, returned));
    refused->sqd = iwarp || is_refusal(enter(qp, IBV_QPS_SQD));
}

static void with_queue_pair(const struct trial *trial, struct refusals *refused,
                            void (*probe)(const struct verbs_qp *, bool iwarp, struct refusals *))
{
    struct ibv_qp_init_attr_ex attr = trial_qp_attr(trial, best_qp_type(refused));
    struct verbs_qp qp = {.type = attr.qp_type};

    qp.qp = LIBRARY(ibv_create_qp_ex, trial->session->context, &attr);
    if (!qp.qp)
        return;
    if (make_ready(trial, &qp))
        probe(&qp, is_iwarp(trial->session), refused);
    LIBRARY(ibv_destroy_qp, qp.qp);
    if (qp.ah)
        LIBRARY(ibv_destroy_ah, qp.ah);
}

void probe_requests(const struct trial *trial, struct refusals *refused)
{
    with_queue_pair(trial, refused, probe_idle);
    with_queue_pair(trial, refused, probe_sends);
}
