/* What a peer holds, and its device's counters. */
#ifndef RDMASPEC_HOST_USAGE_MODULES_H
#define RDMASPEC_HOST_USAGE_MODULES_H

#include "drivers/sdk/table.h"

extern const struct module counter_module;
extern const struct module usage_module;

#endif
