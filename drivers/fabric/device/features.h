/* What a target can do, as specs name it in `needs`. */
#ifndef RDMASPEC_FABRIC_DEVICE_FEATURES_H
#define RDMASPEC_FABRIC_DEVICE_FEATURES_H

#include "drivers/sdk/call.h"

#include <rdma/fabric.h>

extern const struct field feature_fields[];

/* `info` is its default offer. Opens nothing, so that no defect keeps it from being a target. */
void features_describe(struct call *call, const struct fi_info *info, struct record *features);

#endif
