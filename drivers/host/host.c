#include "drivers/host/host.h"

const struct module *const host_modules[] = {
    &tmpdir_module,
    &counter_module,
    NULL,
};
