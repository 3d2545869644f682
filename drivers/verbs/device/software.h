/* Which kernel driver and which library serve a device. libibverbs tells neither. */
#ifndef RDMASPEC_VERBS_DEVICE_SOFTWARE_H
#define RDMASPEC_VERBS_DEVICE_SOFTWARE_H

#include "drivers/verbs/common/verbs.h"

/* The kernel driver's short name, such as `rxe` or `mlx5`. */
const char *device_driver(struct ibv_device *device);
/* The rdma-core release, such as 44.0. */
const char *library_version(void);

DECLARE_SIGNATURE(ibv_get_device_index);

#endif
