/* Runs a plan's cases on all of a lab's lanes, and hands over their outcomes in the plan's order.
 */
#ifndef RDMASPEC_RUN_SCHEDULE_H
#define RDMASPEC_RUN_SCHEDULE_H

#include "engine/run/lab.h"
#include "engine/run/outcome.h"

/* Never called twice at once. False ends the run without the remaining cases. */
typedef bool outcome_sink(void *context, const struct outcome *outcome);

void run_plan(struct lab *lab, const struct plan *plan, outcome_sink *sink, void *context);

#endif
