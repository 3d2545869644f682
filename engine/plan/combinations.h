/* The combinations of one test's axes on one target, less those that it excludes. */
#ifndef RDMASPEC_PLAN_COMBINATIONS_H
#define RDMASPEC_PLAN_COMBINATIONS_H

#include "engine/spec/expr/scope.h"

#define PAIRWISE_TOO_HARD                                                                          \
    "'exclude' leaves too few cases for 'combine: pairwise' to find; write conditions on fewer "   \
    "axes each, or list the cases as variants"

struct combinations {
    uint64_t indices[MOST_AXES];
    const struct test *test;
    const struct value *const *facts;
    struct arena arena;
    uint32_t *rows; /* pairwise: all of them, one index for each axis */
    size_t row_count;
    size_t given;
    int64_t interruptible_from;
    bool too_hard; /* pairwise: the search was given up, and the rows mean nothing */
};

/* Whether the run has been interrupted, and that time has come. With 0, it never is. */
bool is_called_off(int64_t interruptible_from);

/* `facts` may be NULL. */
void combinations_start(struct combinations *combinations, const struct test *test,
                        const struct value *const *facts, int64_t interruptible_from);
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

/* Complains of each of a sound spec's tests whose pairs cannot be covered in good time. */
void check_pairwise(struct spec *spec);

#endif
