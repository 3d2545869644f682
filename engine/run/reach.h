/* Which of a host's network interfaces the other hosts of a test can reach. */
#ifndef RDMASPEC_RUN_REACH_H
#define RDMASPEC_RUN_REACH_H

#include "engine/run/lab.h"

/*
 * Their names between commas, best first, as the peer's RDMASPEC_INTERFACES. NULL leaves the
 * choice to its driver, as on one host. The test's sites must have been connected to once.
 */
const char *reachable_interfaces(struct lab *lab, const struct test *test, const char *peer,
                                 struct arena *arena);

#endif
