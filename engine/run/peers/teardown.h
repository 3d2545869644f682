/* Ending a case on all its peers. */
#ifndef RDMASPEC_RUN_PEERS_TEARDOWN_H
#define RDMASPEC_RUN_PEERS_TEARDOWN_H

#include "engine/run/peers/peers.h"

/* Who hears the outcomes and the notes that still come. It must answer a question. */
struct cancel_listener {
    void (*hear)(void *context, size_t peer, json_object *message);
    void *context;
};

/* Ends the steps in progress. `listener` may be NULL. False if the case has failed. */
bool peers_cancel(struct peers *peers, const struct cancel_listener *listener);
/* Ends what is in progress, and tears down on every peer that is still there. */
void peers_tear_down(struct peers *peers);

#endif
