/* Memory on the device itself. */
#ifndef RDMASPEC_VERBS_DM_H
#define RDMASPEC_VERBS_DM_H

#include "drivers/verbs/session.h"

struct ibv_dm *dm_of(const struct object *object);

#endif
