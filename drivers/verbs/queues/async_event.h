/* Asynchronous events. */
#ifndef RDMASPEC_VERBS_QUEUES_ASYNC_EVENT_H
#define RDMASPEC_VERBS_QUEUES_ASYNC_EVENT_H

#include "drivers/verbs/common/verbs.h"

extern const struct module async_event_module;

#endif
