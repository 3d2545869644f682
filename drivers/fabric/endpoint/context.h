/* Scalable endpoints with their contexts, and contexts that endpoints share. */
#ifndef RDMASPEC_FABRIC_ENDPOINT_CONTEXT_H
#define RDMASPEC_FABRIC_ENDPOINT_CONTEXT_H

#include "drivers/sdk/table.h"

extern const struct module context_module;

#endif
