/* The types and operations that every worker has. */
#ifndef RDMASPEC_HOST_HOST_H
#define RDMASPEC_HOST_HOST_H

#include "drivers/sdk/table.h"

extern const struct module tmpdir_module;
extern const struct module exec_module;
extern const struct module process_module;
extern const struct module counter_module;
extern const struct module usage_module;
extern const struct module profiler_module;

#endif
