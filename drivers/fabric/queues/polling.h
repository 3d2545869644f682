/* Stopping and restarting the agent's own reads of a peer's queues. */
#ifndef RDMASPEC_FABRIC_QUEUES_POLLING_H
#define RDMASPEC_FABRIC_QUEUES_POLLING_H

#include "drivers/sdk/table.h"

extern const struct module polling_module;

#endif
