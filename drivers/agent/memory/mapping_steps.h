/* The operation madvise, which changes memory under a registration. */
#ifndef RDMASPEC_AGENT_MEMORY_MAPPING_STEPS_H
#define RDMASPEC_AGENT_MEMORY_MAPPING_STEPS_H

#include "drivers/sdk/table.h"

extern const struct module mapping_module;

#endif
