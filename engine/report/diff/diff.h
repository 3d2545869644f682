/* What changed between two runs. */
#ifndef RDMASPEC_REPORT_DIFF_DIFF_H
#define RDMASPEC_REPORT_DIFF_DIFF_H

#include "engine/report/results/results.h"

#include <stdio.h>

struct target_pair {
    const char *old, *new;
};

struct diff_options {
    double threshold;                  /* in percent */
    size_t lines_per_test;             /* under each heading */
    const struct target_pair *targets; /* if any: only these, each old one against its new one */
    size_t target_count;
};

/* Gives the number of cases that passed, and now fail, skip or are gone. */
size_t diff_write(const struct run_results *old, const struct run_results *new,
                  const struct diff_options *options, FILE *out);

#endif
