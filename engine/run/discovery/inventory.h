/* What the agents say of their hosts: which targets there are, and their facts. Asked once each. */
#ifndef RDMASPEC_RUN_DISCOVERY_INVENTORY_H
#define RDMASPEC_RUN_DISCOVERY_INVENTORY_H

#include "engine/run/testbed/testbed.h"

/* An answer lives in the testbed's arena. If it has a `failure` or a `skip`, it has nothing else.
 */
struct answer {
    struct answer *next;
    const char *question;
    const char *failure;
    const char *skip;
    struct words names;  /* of targets */
    struct words groups; /* beside `names` */
    struct words absent; /* selectors that picked nothing */
    const struct value *facts;
    const struct value *profiles; /* a list of those that the facts choose */
};

/* Start with one that is zeroed but for `testbed`. */
struct inventory {
    struct testbed *testbed;
    struct answer *answers;
};

/* Starts all of a test's launchers at once, and adds their hosts to the testbed's banners. */
void inventory_meet_hosts(struct inventory *inventory, const struct test *test);

const struct answer *inventory_targets(struct inventory *inventory, const struct test *test,
                                       const char *peer);

/* `target` is NULL if the driver has none. Also adds the target's banner to the testbed's. */
const struct answer *inventory_facts(struct inventory *inventory, const struct test *test,
                                     const char *peer, const char *target);

#endif
