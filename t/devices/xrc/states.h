/* The states of XRC's two halves, and the way of an RC queue pair that plays one. */
#ifndef RDMASPEC_DEVICES_XRC_STATES_H
#define RDMASPEC_DEVICES_XRC_STATES_H

#include "t/devices/xrc/xrc.h"

/* Applies ibv_modify_qp's arguments to `now`, or refuses them. It knows no SQD or second path. */
int state_change(enum ibv_qp_type type, struct ibv_qp_attr *now, const struct ibv_qp_attr *given,
                 int mask);

/* Takes an RC queue pair through RESET to attr.qp_state, which is at most RTS. */
int state_connect(struct ibv_qp *qp, struct ibv_qp_attr attr);
/* One step of that way, or into ERR. */
int state_enter(struct ibv_qp *qp, struct ibv_qp_attr attr);

#endif
