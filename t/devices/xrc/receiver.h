/* Receiving halves: ibv_create_qp_ex(3) and ibv_open_qp(3). Any handle changes what all see. */
#ifndef RDMASPEC_DEVICES_XRC_RECEIVER_H
#define RDMASPEC_DEVICES_XRC_RECEIVER_H

#include "t/devices/xrc/xrc.h"

struct ibv_qp *receiver_create(struct ibv_qp_init_attr_ex *attr);
struct ibv_qp *receiver_open(struct ibv_context *context, struct ibv_qp_open_attr *attr);
int receiver_modify(struct ibv_qp *qp, const struct ibv_qp_attr *attr, int mask);
int receiver_query(struct ibv_qp *qp, struct ibv_qp_attr *attr, struct ibv_qp_init_attr *init_attr);
int receiver_destroy(struct ibv_qp *qp);

#endif
