/* Gives each test of a plan its targets. */
#ifndef RDMASPEC_RUN_DISCOVERY_TARGETS_H
#define RDMASPEC_RUN_DISCOVERY_TARGETS_H

#include "engine/run/testbed/testbed.h"

/* NULL, or the complaint, in the testbed's arena, that the command line names an absent target. */
const char *discover_targets(struct testbed *testbed, struct plan *plan);

#endif
