/* Taking a case's name apart: STEM: TEST [target=T axis=value axis='a value'] */
#ifndef RDMASPEC_REPORT_RESULTS_NAME_PARTS_H
#define RDMASPEC_REPORT_RESULTS_NAME_PARTS_H

#include "engine/report/results/results.h"

/* One axis=value. A quoted value keeps its quotes. */
struct name_pair {
    const char *axis, *value;
    size_t axis_length, value_length;
};

/* Reads the pair at `*cursor` and moves past it and its space. False if there is none. */
bool name_next_pair(const char **cursor, struct name_pair *pair);

/* Sets the result's test, target and axes from its name. */
void name_split(struct case_result *result, struct arena *arena);

/* The length of the spec file's part of a name or a test. */
size_t name_stem_length(const char *name);

#endif
