/* Starting, pausing and stopping the peers' processes. */
#ifndef RDMASPEC_RUN_PEERS_LIFECYCLE_H
#define RDMASPEC_RUN_PEERS_LIFECYCLE_H

#include "engine/run/peers/peers.h"

/* Gives each peer a supervisor. */
bool peers_connect(struct peers *peers);
/* Gives each peer a worker for the driver. */
bool peers_start(struct peers *peers, const struct catalog *catalog);
/* Kills the peer's worker, if it has one, and gives it another, which has yet to begin. */
bool peer_restart(struct peers *peers, size_t peer, const struct catalog *catalog);

/* Ends the peer's worker: with `at_once`, by SIGKILL. */
void peer_stop(struct peers *peers, size_t peer, bool at_once);
bool peer_pause(struct peers *peers, size_t peer, bool paused);
/* Collects the output of a case that failed, and replaces the workers if they are `suspect`. */
void peers_dismiss(struct peers *peers, bool suspect);

#endif
