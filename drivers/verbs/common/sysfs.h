/* Reading what the kernel publishes as files. */
#ifndef RDMASPEC_VERBS_COMMON_SYSFS_H
#define RDMASPEC_VERBS_COMMON_SYSFS_H

#include "drivers/verbs/common/verbs.h"

/* The format gives the path. False if no such file holds a number. */
bool sysfs_number(uint64_t *value, const char *format, ...) PRINTF_LIKE(2);

#endif
