/* Runs one case, from its skips to its verdict. */
#ifndef RDMASPEC_RUN_CASE_H
#define RDMASPEC_RUN_CASE_H

#include "engine/run/testbed/testbed.h"
#include "engine/run/verdict/outcome.h"

void run_case(struct job_slot *job_slot, struct outcome *outcome);

#endif
