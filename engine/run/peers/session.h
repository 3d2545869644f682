/* Opening the target on each peer, and asking about it. */
#ifndef RDMASPEC_RUN_PEERS_SESSION_H
#define RDMASPEC_RUN_PEERS_SESSION_H

#include "engine/run/peers/peers.h"

/* A request that carries what the command line says about this peer. `artifacts` may be NULL. */
json_object *peer_request_with_settings(struct peers *peers, size_t peer, const char *call,
                                        unsigned int hosts, const char *artifacts);

/* Sends `begin` to each peer that has not begun. `targets` is NULL if the driver has none. */
bool peers_begin(struct peers *peers, const char *const *targets, unsigned int hosts,
                 const char *artifacts);
/* One peer's facts, in the arena; `*banner` is set if `banner` is given. */
const struct value *peer_facts(struct peers *peers, size_t peer, const char *target,
                               unsigned int hosts, struct arena *arena, const char **banner);

#endif
