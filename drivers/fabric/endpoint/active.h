/* The `endpoint` resource: an active endpoint, in fi_endpoint(3)'s words. */
#ifndef RDMASPEC_FABRIC_ENDPOINT_ACTIVE_H
#define RDMASPEC_FABRIC_ENDPOINT_ACTIVE_H

#include "drivers/sdk/table.h"

extern const struct module endpoint_module;

#endif
