/* One action's requests to the peers, and the reply that is made of their outcomes. */
#ifndef RDMASPEC_RUN_EXCHANGE_H
#define RDMASPEC_RUN_EXCHANGE_H

#include "engine/run/series/series.h"

struct exchange {
    struct scope *scope;
    struct peers *peers;
    struct thread *thread;
    const struct walk *walk;
    struct series *series;
};

/* Also binds the resources that the action made or changed. False if the case is over. */
bool exchange_run(const struct exchange *self, const struct action *action, struct reply *reply);

#endif
