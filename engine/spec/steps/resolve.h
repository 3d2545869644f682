/* From a step or a resource, as the spec writes it, to an action. */
#ifndef RDMASPEC_SPEC_STEPS_RESOLVE_H
#define RDMASPEC_SPEC_STEPS_RESOLVE_H

#include "engine/spec/steps/action.h"

/* Else it is a loop, a `let`, a call, or about threads. */
bool step_is_action(const struct value *step);

/* Moves the scope to the step's `peer`, if it has one. */
bool start_on_peer(struct scope *scope, const struct value *step);

/* Each is false on failure, and leaves scope->peer as the action's. */
bool action_of_resource(struct scope *scope, int peer, const char *name, const struct value *form,
                        struct action *action);
bool action_of_step(struct scope *scope, const struct value *step, struct action *action);

/* An `as`, which a macro's arguments may give. NULL on failure. */
const struct value *expand_new_name(struct scope *scope, const struct value *as);

/* What the step creates, as it is written; NULL if it is another kind of step. */
const struct value *created_form(struct scope *scope, const struct value *step);

/* Sets `*count` to 0 if it is no array. `step` is NULL for one of `resources`. */
bool count_instances(struct scope *scope, const struct value *step, const struct value *form,
                     uint64_t *count);

/* "poll_cq on client", or without peers "poll_cq". */
const char *title_on_peer(const struct scope *scope, const char *title, int peer);

#endif
