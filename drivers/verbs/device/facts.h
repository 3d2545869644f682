/* What specs know of a target before they run. */
#ifndef RDMASPEC_VERBS_DEVICE_FACTS_H
#define RDMASPEC_VERBS_DEVICE_FACTS_H

#include "drivers/verbs/common/verbs.h"

extern const struct field verbs_facts[];

char *describe_target(struct call *call, struct record *facts);

#endif
