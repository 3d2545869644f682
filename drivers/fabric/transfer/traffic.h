/* `traffic` on endpoints. */
#ifndef RDMASPEC_FABRIC_TRANSFER_TRAFFIC_H
#define RDMASPEC_FABRIC_TRANSFER_TRAFFIC_H

#include "drivers/sdk/table.h"

extern const struct module traffic_module;

#endif
