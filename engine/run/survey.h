/* Gives each test of a plan its targets. */
#ifndef RDMASPEC_RUN_SURVEY_H
#define RDMASPEC_RUN_SURVEY_H

#include "engine/run/lab.h"

/* NULL, or the complaint, in the lab's arena, that the command line names an absent target. */
const char *survey(struct lab *lab, struct plan *plan);

#endif
