/* Runs a plan's cases in every job slot, and hands over their outcomes in the plan's order. */
#ifndef RDMASPEC_RUN_SCHEDULE_H
#define RDMASPEC_RUN_SCHEDULE_H

#include "engine/run/testbed/testbed.h"
#include "engine/run/verdict/outcome.h"

/* Never called twice at once. False ends the run without the remaining cases. */
typedef bool outcome_sink(void *context, const struct outcome *outcome);

void run_plan(struct testbed *testbed, struct plan *plan, outcome_sink *sink, void *context);

#endif
