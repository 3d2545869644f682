/* Which of a host's network interfaces the other hosts of a test can reach. */
#ifndef RDMASPEC_RUN_TESTBED_INTERFACES_H
#define RDMASPEC_RUN_TESTBED_INTERFACES_H

#include "engine/run/testbed/testbed.h"

/*
 * Their names between commas, best first, as the peer's RDMASPEC_INTERFACES. NULL leaves the
 * choice to its driver, as on one host. The test's hosts must have been connected to once.
 */
const char *reachable_interfaces(struct testbed *testbed, const struct test *test, const char *peer,
                                 struct arena *arena);

#endif
