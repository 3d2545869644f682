/* Which devices and ports this machine has. */
#ifndef RDMASPEC_VERBS_TARGETS_H
#define RDMASPEC_VERBS_TARGETS_H

#include "drivers/sdk/driver.h"

#include <infiniband/verbs.h>

/* The device and port of a target such as `mlx5_0:2`, or NULL. It stays valid for the case. */
struct ibv_device *target_device(const char *target, uint8_t *port_num);

void list_targets(struct target_list *list, const char *selector, bool each_device);
void examine_machine(void);

#endif
