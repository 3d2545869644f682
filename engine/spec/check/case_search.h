/* Asks whether a test has a case of some kind, from its declared axes alone. */
#ifndef RDMASPEC_SPEC_CHECK_CASE_SEARCH_H
#define RDMASPEC_SPEC_CHECK_CASE_SEARCH_H

#include "engine/spec/expr/scope.h"

/* One thing that must be so of the case. While an axis that it reads is unknown, so may it be. */
struct demand {
    const struct demand *next;
    enum truth (*judge)(struct scope *scope, const void *subject);
    const void *subject;
    bool negated;
};

/*
 * False only if every case is excluded or fails a demand, whatever a run's facts and results are.
 * It gives up, with true, after some thousands of tries. `demands` may be NULL.
 */
bool case_may_exist(const struct scope *scope, const struct demand *demands);

#endif
