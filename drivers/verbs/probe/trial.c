#include "drivers/verbs/probe/trial.h"

#include "drivers/verbs/queues/cq.h"

#include <sys/param.h>

enum {
    TRIAL_REQUESTS = 8,
    TRIAL_CQE = 2 * TRIAL_REQUESTS,
};

static SIGNATURE(ibv_alloc_pd, RETURNS_POINTER, PARAMETERS(ARG_POINTER(context)),
                 .result = {NEW_HANDLE("pd")});
static SIGNATURE(ibv_dealloc_pd, RETURNS_ERRNO, PARAMETERS(ARG_FREED(pd)));

bool trial_open(struct trial *trial, const struct verbs_session *session)
{
    const int cqe = MIN(TRIAL_CQE, session->device.orig_attr.max_cqe);

    *trial = (struct trial){.session = session, .pd = LIBRARY(ibv_alloc_pd, session->context)};
    if (!trial->pd)
        return false;
    trial->cq = LIBRARY(ibv_create_cq, session->context, cqe, NULL, NULL, 0);
    if (!trial->cq)
        LIBRARY(ibv_dealloc_pd, trial->pd);
    return trial->cq != NULL;
}

void trial_close(struct trial *trial)
{
    LIBRARY(ibv_destroy_cq, trial->cq);
    LIBRARY(ibv_dealloc_pd, trial->pd);
}

struct ibv_qp_init_attr_ex trial_qp_attr(const struct trial *trial, enum ibv_qp_type type)
{
    const uint32_t depth = MIN(TRIAL_REQUESTS, trial->session->device.orig_attr.max_qp_wr);

    return (struct ibv_qp_init_attr_ex){
        .send_cq = trial->cq,
        .recv_cq = trial->cq,
        .cap = {.max_send_wr = depth, .max_recv_wr = depth, .max_send_sge = 1, .max_recv_sge = 1},
        .qp_type = type,
        .comp_mask = IBV_QP_INIT_ATTR_PD,
        .pd = trial->pd,
    };
}
