/* `traffic` on queue pairs. */
#ifndef RDMASPEC_VERBS_TRANSFER_TRAFFIC_H
#define RDMASPEC_VERBS_TRANSFER_TRAFFIC_H

#include "drivers/verbs/common/verbs.h"

extern const struct module traffic_module;

#endif
