/* Checks expanded arguments against a driver's table, and gives each its type. */
#ifndef RDMASPEC_SPEC_STEPS_ARGUMENTS_H
#define RDMASPEC_SPEC_STEPS_ARGUMENTS_H

#include "engine/spec/steps/action.h"

/* Sets action->args and the ends, for a step on scope->peer. `given` is a map, or unknown. */
bool bind_arguments(struct scope *scope, const struct field_def *table, const struct value *given,
                    struct action *action);

/* One of them alone. NULL after a complaint. */
const struct value *bind_field(struct scope *scope, const struct field_def *field,
                               const struct value *given);

/* A map of text, from a mapping of variables. NULL after a complaint. */
const struct value *bind_mapping(struct scope *scope, const char *name, const struct value *given);

#endif
