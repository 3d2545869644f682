/* The modules that have no header of their own. */
#ifndef RDMASPEC_FABRIC_MODULES_H
#define RDMASPEC_FABRIC_MODULES_H

#include "drivers/sdk/table.h"

extern const struct module atomic_module;
extern const struct module connect_module;
extern const struct module context_module;
extern const struct module message_module;
extern const struct module rma_module;
extern const struct module tagged_module;
extern const struct module traffic_module;
extern const struct module wait_object_module;

#endif
