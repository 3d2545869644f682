/* One `run`, `list` or `check`, as it goes from its options to its plan. */
#ifndef RDMASPEC_CLI_JOB_H
#define RDMASPEC_CLI_JOB_H

#include "engine/cli/workload.h"

enum {
    STATUS_CASE_FAILED = 1,
    STATUS_NOT_JUDGED = 125, /* git bisect's */
};

struct job {
    struct options options;
    struct workload workload;
    struct plan plan;
    struct testbed testbed;
    int64_t started;
};

#endif
