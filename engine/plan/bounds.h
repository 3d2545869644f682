/*
 * Judges `exclude` on the least and the greatest value of each axis that is not yet chosen. A limit
 * on a sum or a product of many axes is otherwise seen only at the last of them.
 */
#ifndef RDMASPEC_PLAN_BOUNDS_H
#define RDMASPEC_PLAN_BOUNDS_H

#include "engine/spec/expr/expr.h"
#include "engine/spec/load/test.h"

struct interval {
    wide_int least, most;
    bool is_known;
};

struct bounds {
    struct interval axes[MOST_AXES];
    const struct test *test;
    const struct expr **conditions;
    size_t count;
    struct arena arena, scratch;
};

void bounds_read(struct bounds *bounds, const struct test *test);
/* True only if every way to complete `indices` is excluded. */
bool bounds_exclude(struct bounds *bounds, const uint64_t *indices);
void bounds_free(struct bounds *bounds);

#endif
