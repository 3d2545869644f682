/* The files that a case leaves under --artifacts. */
#ifndef RDMASPEC_RUN_VERDICT_ARTIFACTS_H
#define RDMASPEC_RUN_VERDICT_ARTIFACTS_H

#include "engine/run/verdict/outcome.h"

/* The case's own folder under `root`, the same on every run. It is not made yet. */
const char *artifacts_folder(const char *root, struct outcome *outcome);

/* Saves a failed case's output, and lists the folder's files in the outcome. */
void artifacts_collect(const char *folder, struct outcome *outcome);

#endif
