/* Completion events. */
#ifndef RDMASPEC_VERBS_QUEUES_CQ_EVENT_H
#define RDMASPEC_VERBS_QUEUES_CQ_EVENT_H

#include "drivers/verbs/common/verbs.h"

extern const struct module cq_event_module;

#endif
