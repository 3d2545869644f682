/* fi_getinfo as a step: always a fresh call, with exactly the hints that the spec gives. */
#ifndef RDMASPEC_FABRIC_DEVICE_GETINFO_H
#define RDMASPEC_FABRIC_DEVICE_GETINFO_H

#include "drivers/sdk/table.h"

extern const struct module getinfo_module;

#endif
