/* The attributes of a device and a port, as facts. */
#ifndef RDMASPEC_VERBS_DEVICE_H
#define RDMASPEC_VERBS_DEVICE_H

#include "drivers/verbs/session.h"

extern const struct field verbs_facts[];

char *describe_target(struct call *call, struct record *facts);

#endif
