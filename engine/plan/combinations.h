/* The combinations of one test's axes on one target, less those that it excludes. */
#ifndef RDMASPEC_PLAN_COMBINATIONS_H
#define RDMASPEC_PLAN_COMBINATIONS_H

#include "engine/spec/expr/scope.h"

struct combinations {
    uint64_t indices[MOST_AXES];
    const struct test *test;
    const struct value *const *facts;
    struct arena arena;
    uint32_t *rows; /* pairwise: all of them, one index for each axis */
    size_t row_count;
    size_t given;
};

/* `facts` may be NULL. */
void combinations_start(struct combinations *combinations, const struct test *test,
                        const struct value *const *facts);
/* Moves `indices` on, with the last axis changing fastest. False at the end. */
bool combinations_next(struct combinations *combinations);
void combinations_end(struct combinations *combinations);

/*
 * Whether `indices` is excluded, whatever its unknown axes turn out to be. A condition that fails
 * excludes nothing, so that running the case reports it.
 */
bool combinations_exclude(struct combinations *combinations);

/* Fills in `rows`, so that they hold every pair of values that any allowed case holds. */
void cover_pairs(struct combinations *combinations);

#endif
