/* Steering rules, without which a raw packet queue pair receives nothing. */
#ifndef RDMASPEC_VERBS_CONNECT_FLOW_H
#define RDMASPEC_VERBS_CONNECT_FLOW_H

#include "drivers/verbs/common/verbs.h"

extern const struct module flow_module;

#endif
