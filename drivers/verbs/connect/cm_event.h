/* rdma_cm's events. */
#ifndef RDMASPEC_VERBS_CONNECT_CM_EVENT_H
#define RDMASPEC_VERBS_CONNECT_CM_EVENT_H

#include "drivers/verbs/device/cm_id.h"

extern const struct constant_set cm_events;
extern const struct module cm_event_module;

/* Takes the event that the channel holds. The caller acknowledges it. NULL if the call failed. */
struct rdma_cm_event *cm_take_event(struct call *call, struct verbs_cm_id *cm);
bool cm_acknowledge(struct call *call, struct rdma_cm_event *event);

#endif
