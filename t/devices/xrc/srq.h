/* XRC SRQs, and the RC queue pairs that answer on them: ibv_create_srq_ex(3). */
#ifndef RDMASPEC_DEVICES_XRC_SRQ_H
#define RDMASPEC_DEVICES_XRC_SRQ_H

#include "t/devices/xrc/registry.h"

struct ibv_srq *srq_create(struct ibv_context *context, struct ibv_srq_init_attr_ex *attr);
int srq_get_number(struct ibv_srq *srq, uint32_t *number);
int srq_destroy(struct ibv_srq *srq);

bool srq_is_xrc(const struct ibv_srq *srq);
bool srq_uses_cq(const struct ibv_cq *cq);

/* Gives a receive's completion the number of the receiving half. */
void srq_complete(const struct ibv_cq *cq, struct ibv_wc *wc);

/*
 * Has the SRQ's process make a queue pair that answers as the receiving half would, and gives its
 * number, or 0. The registry must be locked.
 */
uint32_t srq_ask_for_responder(struct entry *srq, const struct entry *receiver);

#endif
