/* Address handles as resources, which UD requests name. */
#ifndef RDMASPEC_VERBS_TRANSFER_AH_H
#define RDMASPEC_VERBS_TRANSFER_AH_H

#include "drivers/verbs/common/verbs.h"

struct ibv_ah *ah_of(const struct object *object);

extern const struct module ah_module;

#endif
