#include "drivers/verbs/probe/probe.h"

#include "drivers/verbs/memory/mr.h"
#include "drivers/verbs/probe/requests.h"
#include "drivers/verbs/probe/trial.h"
#include "drivers/verbs/queues/cq.h"
#include "drivers/verbs/queues/qp_signatures.h"
#include "drivers/verbs/queues/srq.h"

static SIGNATURE(ibv_alloc_mw, RETURNS_POINTER, PARAMETERS(ARG_POINTER(pd), ARG(type, C_UNSIGNED)),
                 .result = {NEW_HANDLE("mw")});
static SIGNATURE(ibv_dealloc_mw, RETURNS_ERRNO, PARAMETERS(ARG_FREED(mw)));

/* The try_ functions make one object and destroy it. They give 0, or the creation's errno. */

static int try_qp(const struct trial *trial, struct ibv_qp_init_attr_ex attr)
{
    struct ibv_qp *qp = LIBRARY(ibv_create_qp_ex, trial->session->context, &attr);

    if (!qp)
        return errno;
    LIBRARY(ibv_destroy_qp, qp);
    return 0;
}

static int try_mr(const struct trial *trial, unsigned int access)
{
    static uint64_t word;
    struct ibv_mr *mr = mr_register(trial->pd, &word, sizeof(word), access);

    if (!mr)
        return errno;
    LIBRARY(ibv_dereg_mr, mr);
    return 0;
}

static int try_mw(const struct trial *trial, enum ibv_mw_type type)
{
    struct ibv_mw *mw = LIBRARY(ibv_alloc_mw, trial->pd, type);

    if (!mw)
        return errno;
    LIBRARY(ibv_dealloc_mw, mw);
    return 0;
}

static int try_extended_cq(const struct trial *trial)
{
    struct ibv_cq_init_attr_ex attr = {.cqe = 1};
    struct ibv_cq_ex *extended = LIBRARY(ibv_create_cq_ex, trial->session->context, &attr);

    if (!extended)
        return errno;

    struct ibv_cq *cq = LIBRARY(ibv_cq_ex_to_cq, extended);
    LIBRARY(ibv_destroy_cq, cq);
    return 0;
}

static int try_cq_with_channel(const struct trial *trial)
{
    struct ibv_context *context = trial->session->context;
    struct ibv_comp_channel *channel = LIBRARY(ibv_create_comp_channel, context);

    if (!channel)
        return errno;

    struct ibv_cq *cq = LIBRARY(ibv_create_cq, context, 1, NULL, channel, 0);
    const int error = cq ? 0 : errno;
    if (cq)
        LIBRARY(ibv_destroy_cq, cq);
    LIBRARY(ibv_destroy_comp_channel, channel);
    return error;
}

static bool refuses_builder(const struct trial *trial, uint64_t send_op)
{
    struct ibv_qp_init_attr_ex attr = trial_qp_attr(trial, IBV_QPT_RC);

    attr.comp_mask |= IBV_QP_INIT_ATTR_SEND_OPS_FLAGS;
    attr.send_ops_flags = send_op;
    return send_op & UNBUILT_SEND_OPS || is_refusal(try_qp(trial, attr));
}

static void probe_queue_pairs(const struct trial *trial, struct refusals *refused)
{
    const int raw_error = try_qp(trial, trial_qp_attr(trial, IBV_QPT_RAW_PACKET));

    refused->raw_packet = raw_error == EPERM || is_refusal(raw_error);
    refused->rc = is_refusal(try_qp(trial, trial_qp_attr(trial, IBV_QPT_RC)));
    refused->uc = is_refusal(try_qp(trial, trial_qp_attr(trial, IBV_QPT_UC)));
    refused->ud = is_refusal(try_qp(trial, trial_qp_attr(trial, IBV_QPT_UD)));

    struct ibv_qp_init_attr_ex with_inline = trial_qp_attr(trial, best_qp_type(refused));
    struct ibv_qp_init_attr_ex extended = with_inline;

    with_inline.cap.max_inline_data = 1;
    refused->inline_data = is_refusal(try_qp(trial, with_inline));
    extended.comp_mask |= IBV_QP_INIT_ATTR_SEND_OPS_FLAGS;
    extended.send_ops_flags = IBV_QP_EX_WITH_SEND;
    refused->extended_qp = is_refusal(try_qp(trial, extended));
    refused->flush = refuses_builder(trial, IBV_QP_EX_WITH_FLUSH);
    refused->atomic_write = refuses_builder(trial, IBV_QP_EX_WITH_ATOMIC_WRITE);
}

static void probe_completion_queues(const struct trial *trial, struct refusals *refused)
{
    const int returned = LIBRARY(ibv_resize_cq, trial->cq, trial->cq->cqe);

    refused->resize_cq = is_unsupported(library_error(&signature_of_ibv_resize_cq, returned));
    refused->extended_cq = is_unsupported(try_extended_cq(trial));
    refused->comp_channel = is_unsupported(try_cq_with_channel(trial));
}

static void probe_srq(const struct trial *trial, struct refusals *refused)
{
    struct ibv_srq_init_attr init = {.attr = {.max_wr = 1, .max_sge = 1}};
    struct ibv_srq *srq = LIBRARY(ibv_create_srq, trial->pd, &init);

    if (!srq) {
        refused->srq = is_unsupported(errno);
        return;
    }
    const int returned = LIBRARY(ibv_query_srq, srq, &init.attr);
    refused->query_srq = is_unsupported(library_error(&signature_of_ibv_query_srq, returned));
    LIBRARY(ibv_destroy_srq, srq);
}

static void probe_memory(const struct trial *trial, struct refusals *refused)
{
    static const unsigned int rights[] = {IBV_ACCESS_REMOTE_WRITE, IBV_ACCESS_REMOTE_READ,
                                          IBV_ACCESS_REMOTE_ATOMIC, IBV_ACCESS_MW_BIND};

    for (size_t i = 0; i < ARRAY_SIZE(rights); i++) {
        if (is_refusal(try_mr(trial, IBV_ACCESS_LOCAL_WRITE | rights[i])))
            refused->access |= rights[i];
    }
    refused->mw_type_1 = is_refusal(try_mw(trial, IBV_MW_TYPE_1));
    refused->mw_type_2 = is_refusal(try_mw(trial, IBV_MW_TYPE_2));
}

struct refusals probe_device(const struct verbs_session *session)
{
    struct refusals refused = {0};
    struct trial trial;

    if (!trial_open(&trial, session))
        return refused;
    probe_completion_queues(&trial, &refused);
    probe_memory(&trial, &refused);
    if (session->device.orig_attr.max_srq > 0)
        probe_srq(&trial, &refused);
    probe_queue_pairs(&trial, &refused);
    probe_requests(&trial, &refused);
    trial_close(&trial);
    return refused;
}
