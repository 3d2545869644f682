/* What a test's `env` and `wrap` say of each peer's worker. */
#ifndef RDMASPEC_SPEC_STEPS_WORKERS_H
#define RDMASPEC_SPEC_STEPS_WORKERS_H

#include "engine/spec/expr/scope.h"

/*
 * A list with a map for each peer, in the scope's arena. That has `env`, a map of text, and `wrap`,
 * a list of text, where they are not empty. NULL after a complaint.
 */
const struct value *workers_read(struct scope *scope);

/* Whether any worker differs from one that a test with neither key would get. */
bool workers_are_changed(const struct value *workers);

#endif
