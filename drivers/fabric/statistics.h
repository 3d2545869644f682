/* The kernel's counters for the device behind a domain. */
#ifndef RDMASPEC_FABRIC_STATISTICS_H
#define RDMASPEC_FABRIC_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

/* `classes` is /sys/class. False if the domain's device has no counter of that name. */
bool statistics_read(const char *classes, const char *domain, const char *name, uint64_t *value);

#endif
