/* Runs one case, from its skips to its verdict. */
#ifndef RDMASPEC_RUN_CASE_H
#define RDMASPEC_RUN_CASE_H

#include "engine/run/lab.h"
#include "engine/run/outcome.h"

void run_case(struct lane *lane, struct outcome *outcome);

#endif
