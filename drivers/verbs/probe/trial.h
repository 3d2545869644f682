/* The objects that the probes share. */
#ifndef RDMASPEC_VERBS_PROBE_TRIAL_H
#define RDMASPEC_VERBS_PROBE_TRIAL_H

#include "drivers/verbs/device/session.h"

struct trial {
    const struct verbs_session *session;
    struct ibv_pd *pd;
    struct ibv_cq *cq;
};

/* For a call that asks for a whole facility, and has no argument that could be wrong. */
static inline bool is_unsupported(int error)
{
    return error == EOPNOTSUPP || error == ENOSYS || error == EPROTONOSUPPORT;
}

/* For one that asks by an argument, such as a type or a flag. */
static inline bool is_refusal(int error)
{
    return error == EINVAL || is_unsupported(error);
}

/* False if the device gives no domain or no queue, which leaves nothing to close. */
bool trial_open(struct trial *trial, const struct verbs_session *session);
void trial_close(struct trial *trial);

/* For a queue pair as small as the probes allow. */
struct ibv_qp_init_attr_ex trial_qp_attr(const struct trial *trial, enum ibv_qp_type type);

#endif
