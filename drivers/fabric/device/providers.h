/* What the library offers on this machine: the targets, and the report for `doctor`. */
#ifndef RDMASPEC_FABRIC_DEVICE_PROVIDERS_H
#define RDMASPEC_FABRIC_DEVICE_PROVIDERS_H

#include "drivers/sdk/driver.h"

void list_targets(struct target_list *list, const char *selector, bool each_device);
void report_providers(void);

#endif
