/* The locks that a case holds on its hosts, which let a `serial` one run alone. */
#ifndef RDMASPEC_RUN_PEERS_LOCKS_H
#define RDMASPEC_RUN_PEERS_LOCKS_H

#include "engine/run/peers/peers.h"

/* Waits until the case may run on all its hosts. Unlock whatever this gives. */
bool peers_lock(struct peers *peers, bool serial);
void peers_unlock(struct peers *peers, bool serial);

#endif
