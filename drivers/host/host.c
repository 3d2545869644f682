#include "drivers/host/host.h"

const struct module *const host_modules[] = {
    &tmpdir_module,   &exec_module, &process_module, &counter_module, &usage_module,
    &profiler_module, NULL,
};
