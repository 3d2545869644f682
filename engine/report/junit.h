/* JUnit XML: a suite for each spec file. Skips and known issues are skipped, with their reasons. */
#ifndef RDMASPEC_REPORT_JUNIT_H
#define RDMASPEC_REPORT_JUNIT_H

#include "engine/report/results/results.h"

#include <stdio.h>

void junit_write(const struct run_results *results, FILE *out);

#endif
