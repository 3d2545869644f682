/* Binding type 1 memory windows. */
#ifndef RDMASPEC_VERBS_TRANSFER_BIND_H
#define RDMASPEC_VERBS_TRANSFER_BIND_H

#include "drivers/verbs/common/verbs.h"

extern const struct module bind_module;

#endif
