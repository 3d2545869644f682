/* Attaching queue pairs to multicast groups. */
#ifndef RDMASPEC_VERBS_CONNECT_MULTICAST_H
#define RDMASPEC_VERBS_CONNECT_MULTICAST_H

#include "drivers/verbs/common/verbs.h"

extern const struct module multicast_module;

#endif
