/* The answer to a condition, which a check may be unable to tell. */
#ifndef RDMASPEC_SPEC_EXPR_TRUTH_H
#define RDMASPEC_SPEC_EXPR_TRUTH_H

#include <stdbool.h>

enum truth {
    TRUTH_FALSE,
    TRUTH_TRUE,
    TRUTH_UNKNOWN,
    TRUTH_ERROR, /* the scope's problems, or the case's failures, say why */
};

static inline enum truth truth_of(bool holds)
{
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

static inline enum truth truth_not(enum truth truth)
{
    return truth == TRUTH_TRUE ? TRUTH_FALSE : truth == TRUTH_FALSE ? TRUTH_TRUE : truth;
}

static inline enum truth truth_or(enum truth a, enum truth b)
{
    if (a == TRUTH_ERROR || b == TRUTH_ERROR)
        return TRUTH_ERROR;
    if (a == TRUTH_TRUE || b == TRUTH_TRUE)
        return TRUTH_TRUE;
    return a == TRUTH_UNKNOWN ? a : b;
}

static inline enum truth truth_and(enum truth a, enum truth b)
{
    return truth_not(truth_or(truth_not(a), truth_not(b)));
}

#endif
