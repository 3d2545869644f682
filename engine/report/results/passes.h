/* Figures that a case took in several passes, since rounds that follow each other share their luck.
 */
#ifndef RDMASPEC_REPORT_RESULTS_PASSES_H
#define RDMASPEC_REPORT_RESULTS_PASSES_H

#include "engine/report/results/results.h"

/* Joins each measurement that says `again` to the last like it that does not. */
void passes_join(struct case_result *result);

/* False if their ends ran on processors at different distances. */
bool passes_are_comparable(const struct measured *a, const struct measured *b);

#endif
