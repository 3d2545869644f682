/* Runs a job's cases, and writes their TAP, the progress and the summary. */
#ifndef RDMASPEC_CLI_OUTPUT_H
#define RDMASPEC_CLI_OUTPUT_H

#include "engine/cli/job.h"

/* Gives the exit status. */
int run_cases(struct job *job);

#endif
