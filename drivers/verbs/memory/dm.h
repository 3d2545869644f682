/* Memory on the device itself. */
#ifndef RDMASPEC_VERBS_MEMORY_DM_H
#define RDMASPEC_VERBS_MEMORY_DM_H

#include "drivers/verbs/common/verbs.h"

struct ibv_dm *dm_of(const struct object *object);

extern const struct module dm_module;

#endif
