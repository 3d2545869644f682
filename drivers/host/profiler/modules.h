/* Heap profiles. */
#ifndef RDMASPEC_HOST_PROFILER_MODULES_H
#define RDMASPEC_HOST_PROFILER_MODULES_H

#include "drivers/sdk/table.h"

extern const struct module profiler_module;

#endif
