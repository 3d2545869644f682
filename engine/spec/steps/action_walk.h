/* A resource, or a step that has an operation: once, or for each item of an array. */
#ifndef RDMASPEC_SPEC_STEPS_ACTION_WALK_H
#define RDMASPEC_SPEC_STEPS_ACTION_WALK_H

#include "engine/spec/steps/performer.h"

/* Each is false if the case is over. `key` is the resource's, and `name` that without its peer. */
bool walk_resource_of(struct walk *walk, int peer, const struct value *key, const char *name,
                      const struct value *form);
bool walk_operation(struct walk *walk, const struct value *step);

#endif
