/* Figures that a case took in several passes, since rounds that follow each other share their luck.
 */
#ifndef RDMASPEC_REPORT_RESULTS_PASSES_H
#define RDMASPEC_REPORT_RESULTS_PASSES_H

#include "engine/report/results/results.h"

/* Joins each measurement that says `again` to the last like it that does not. */
void passes_join(struct case_result *result, struct arena *arena);
/* Joins in the passes of another run. */
void passes_add(struct measured *whole, const struct measured *more, struct arena *arena);
/* Joins each afresh from those of its passes that ran like the other's, if there are enough. */
void passes_match(struct measured *old, struct measured *new);

/* False if the machine itself was faster for one of them. */
bool passes_ran_alike(const struct measured *a, const struct measured *b);
/* The most by which each part of the machine could have multiplied the new times: 1 or more. */
double passes_processors_slowdown(const struct measured *old, const struct measured *new);
double passes_caches_slowdown(const struct measured *old, const struct measured *new);
/* The least by which the processors could have: 1 or less. */
double passes_processors_speedup(const struct measured *old, const struct measured *new);

#endif
