/* How the keys of a file, its fixtures and a test combine. */
#ifndef RDMASPEC_SPEC_LOAD_MERGE_H
#define RDMASPEC_SPEC_LOAD_MERGE_H

#include "engine/spec/load/value.h"

/* Adds a later layer's shared keys to `keys`. */
void merge_layer(struct arena *arena, struct value *keys, const struct value *layer);

/* The resources, in which `server.buf` has changed that peer's copy of `buf`, in its place. */
const struct value *merge_peers_changes(struct arena *arena, const struct value *resources,
                                        const struct value *peers);

#endif
