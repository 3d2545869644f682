/* A port's counters, from sysfs. */
#ifndef RDMASPEC_VERBS_DEVICE_COUNTERS_H
#define RDMASPEC_VERBS_DEVICE_COUNTERS_H

#include "drivers/verbs/common/verbs.h"

bool read_port_counter(struct call *call, const char *name, uint64_t *value);

#endif
