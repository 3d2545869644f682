/* Posting work, through either interface. Keys and lengths are the device's to judge. */
#ifndef RDMASPEC_T_EFA_LIBRARY_POST_H
#define RDMASPEC_T_EFA_LIBRARY_POST_H

#include "t/devices/efa/library/objects.h"

/* Gives a new queue pair its locks, and the functions for its `operations`. */
void post_prepare(struct qp *qp);
int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad_wr);
int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad_wr);

#endif
