/* Sending halves: ibv_post_send(3). Each is Soft-RoCE's own queue pair, under XRC's type. */
#ifndef RDMASPEC_DEVICES_XRC_SENDER_H
#define RDMASPEC_DEVICES_XRC_SENDER_H

#include "t/devices/xrc/xrc.h"

struct ibv_qp *sender_create(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr);
int sender_modify(struct ibv_qp *qp, const struct ibv_qp_attr *attr, int mask);
int sender_query(struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask,
                 struct ibv_qp_init_attr *init_attr);
int sender_destroy(struct ibv_qp *qp);

/* A request for another SRQ than the last blocks until those before it are complete. */
int sender_post(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr);

/* In place of ibv_poll_cq, for every completion queue. */
int sender_poll(struct ibv_cq *cq, int room, struct ibv_wc *entries);
void sender_forget_cq(const struct ibv_cq *cq);

#endif
