/* What a request does at both ends, and every way in which it can fail. */
#ifndef RDMASPEC_T_EFA_DEVICE_TRANSPORT_H
#define RDMASPEC_T_EFA_DEVICE_TRANSPORT_H

#include "t/devices/efa/device/objects.h"

/* Gives the sender's status. After STATUS_REMOTE_RNR, nothing has happened. */
enum status transport_carry(const struct qp *qp, struct send_entry *entry);
void transport_complete_send(const struct qp *qp, const struct send_entry *entry,
                             enum status status);
void transport_withdraw_receives(const struct qp *qp, bool flush);

#endif
