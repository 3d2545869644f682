/* Sleeping on a completion queue's descriptor, as an event loop would. */
#ifndef RDMASPEC_FABRIC_QUEUES_WAIT_OBJECT_H
#define RDMASPEC_FABRIC_QUEUES_WAIT_OBJECT_H

#include "drivers/sdk/table.h"

extern const struct module wait_object_module;

#endif
