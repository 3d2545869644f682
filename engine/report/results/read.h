/* Finding the TAP of finished runs. */
#ifndef RDMASPEC_REPORT_RESULTS_READ_H
#define RDMASPEC_REPORT_RESULTS_READ_H

#include "engine/report/results/results.h"

/* Adds a TAP file, every *.tap below a folder, or standard input for "-". */
void results_read(struct run_results *results, const char *path);

#endif
