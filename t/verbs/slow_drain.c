/* Preloaded, it makes a send queue take several queries to drain, and refuse changes meanwhile. */
#include "t/mutants/verbs.h"

#include <errno.h>

enum {
    QUERIES_TO_DRAIN = 3
};

static const struct ibv_qp *draining;
static int queries_left;

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    if (qp == draining && queries_left > 0 && attr->qp_state != IBV_QPS_ERR)
        return EINVAL;
    if (qp->state == IBV_QPS_RTS && attr->qp_state == IBV_QPS_SQD) {
        draining = qp;
        queries_left = QUERIES_TO_DRAIN;
    }
    return REAL(ibv_modify_qp, ABI)(qp, attr, attr_mask);
}

int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask,
                 struct ibv_qp_init_attr *init_attr)
{
    const int error = REAL(ibv_query_qp, ABI)(qp, attr, attr_mask, init_attr);

    if (qp == draining && queries_left > 0) {
        queries_left--;
        attr->sq_draining = 1;
    }
    return error;
}

int ibv_destroy_qp(struct ibv_qp *qp)
{
    if (qp == draining)
        draining = NULL;
    return REAL(ibv_destroy_qp, ABI)(qp);
}
