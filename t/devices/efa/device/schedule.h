/* When each posted request is carried out. SRD keeps no order, so some are held back. */
#ifndef RDMASPEC_T_EFA_DEVICE_SCHEDULE_H
#define RDMASPEC_T_EFA_DEVICE_SCHEDULE_H

#include "t/devices/efa/device/objects.h"

/* Takes what is in the send queue, if the state allows, and asks for a doorbell. */
void schedule_fetch(struct qp *qp);
/* Empties both queues, with completions if `flush`. */
void schedule_withdraw(struct qp *qp, bool flush);
/* Carries out what is due. Gives the nanoseconds until more is, or -1 if nothing waits. */
int64_t schedule_run(void);

#endif
