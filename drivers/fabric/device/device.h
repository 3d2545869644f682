/* The device behind a domain, and the kernel's counters for it. */
#ifndef RDMASPEC_FABRIC_DEVICE_DEVICE_H
#define RDMASPEC_FABRIC_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A domain is named after its device, perhaps with a suffix for the type of endpoint. */
size_t device_name_length(const char *domain);

/* `classes` is /sys/class. False if the domain's device has no counter of that name. */
bool device_counter(const char *classes, const char *domain, const char *name, uint64_t *value);

#endif
