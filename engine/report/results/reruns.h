/* Several runs of one build as one, since the passes of a single run share their luck too. */
#ifndef RDMASPEC_REPORT_RESULTS_RERUNS_H
#define RDMASPEC_REPORT_RESULTS_RERUNS_H

#include "engine/report/results/results.h"

enum pooled_outcome {
    POOL_BEST,
    POOL_WORST,
};

/* Leaves one case of each name. If that passed, it has the figures of all that did. */
void reruns_pool(struct run_results *results, enum pooled_outcome outcome);

#endif
