/* Ending a case on all its peers. */
#ifndef RDMASPEC_RUN_PEERS_TEARDOWN_H
#define RDMASPEC_RUN_PEERS_TEARDOWN_H

#include "engine/run/peers/peers.h"

/* Ends the steps in progress. False if the case has failed. */
bool peers_cancel(struct peers *peers);
/* Ends what is in progress, and tears down on every peer that is still there. */
void peers_tear_down(struct peers *peers);

#endif
