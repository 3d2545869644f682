/* Goes through a case's resources and steps: to check them, or with a performer to run them. */
#ifndef RDMASPEC_SPEC_STEPS_WALK_H
#define RDMASPEC_SPEC_STEPS_WALK_H

#include "engine/spec/steps/performer.h"

/* Each is false if the case is over. A check goes on to the end, to find every mistake. */
bool walk_resources(struct walk *walk);
/* Judges `skip` now that the resources exist, and sets `*reason` if the case is to be skipped. */
bool walk_skips(struct walk *walk, const char **reason);
bool walk_steps(struct walk *walk);

#endif
