/* Finds the --case, --tags and --match that select nothing. */
#ifndef RDMASPEC_CLI_SELECTORS_H
#define RDMASPEC_CLI_SELECTORS_H

#include "engine/cli/job.h"

/* Once the plan has been counted. It warns, or says why the call is wrong and is false. */
bool selectors_check(struct job *job);

#endif
