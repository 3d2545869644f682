/* Querying a device and its ports. */
#ifndef RDMASPEC_VERBS_DEVICE_QUERY_H
#define RDMASPEC_VERBS_DEVICE_QUERY_H

#include "drivers/verbs/common/verbs.h"

extern const struct module query_module;

#endif
