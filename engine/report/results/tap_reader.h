/* Reads the TAP that `rdmaspec run` writes, and no other. */
#ifndef RDMASPEC_REPORT_RESULTS_TAP_READER_H
#define RDMASPEC_REPORT_RESULTS_TAP_READER_H

#include "engine/report/results/results.h"

#include <stdio.h>

/*
 * The file may hold several runs, one after another. Reading stops at the first problem, and the
 * cases before it are kept. `source` must last as long as the results.
 */
void tap_read(struct run_results *results, FILE *file, const char *path, const char *source);

#endif
