/* `repeat`: for a count of rounds, or for a time. */
#ifndef RDMASPEC_SPEC_STEPS_LOOP_H
#define RDMASPEC_SPEC_STEPS_LOOP_H

#include "engine/spec/steps/performer.h"

/* False if the case is over. */
typedef bool step_walker(struct walk *walk, const struct value *steps);

bool walk_loop(struct walk *walk, const struct value *step, step_walker *walk_body);

#endif
