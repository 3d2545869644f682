/* From a step or a resource, as the spec writes it, to an action. */
#ifndef RDMASPEC_SPEC_STEPS_RESOLVE_H
#define RDMASPEC_SPEC_STEPS_RESOLVE_H

#include "engine/spec/steps/action.h"

/* Moves the scope to the step's `peer`, if it has one. */
bool start_on_peer(struct scope *scope, const struct value *step);

/* Each is false on failure, and leaves scope->peer as the action's. */
bool action_of_resource(struct scope *scope, int peer, const char *name, const struct value *form,
                        struct action *action);
bool action_of_step(struct scope *scope, const struct value *step, struct action *action);

/* "poll_cq on client", or without peers "poll_cq". */
const char *title_on_peer(const struct scope *scope, const char *title, int peer);

#endif
