/* The mistakes that leave a check with nothing to check: errors in format 2, warnings in 1. */
#ifndef RDMASPEC_SPEC_LOAD_VACUOUS_H
#define RDMASPEC_SPEC_LOAD_VACUOUS_H

#include "engine/spec/load/problem.h"

enum vacuity {
    VACUOUS_COUNT,
    VACUOUS_UNREACHABLE_ENTRY,
    VACUOUS_NO_ASSERTIONS,
    VACUOUS_DEAD_CONDITION,
    VACUOUS_NO_CASES,
    VACUOUS_NO_ROUNDS,
    VACUOUS_CONSTANT_CONDITION,
    VACUOUS_TEXT_CONDITION,
    VACUOUS_DECIMAL_VERSION,
    VACUOUS_LINE_END,
    VACUOUS_NO_FLAGS,
    VACUOUS_EMPTY_TEXT,
    VACUOUS_ANY_TEXT,
    VACUOUS_UNUSED_ARGUMENT,
    VACUOUS_UNJUDGED_END,
    VACUOUS_ANY_FAILURE,
    VACUOUS_PART_OF_VALUE,
    VACUOUS_ANY_STEP,
};

static inline bool is_format_2(struct place place)
{
    return place.format >= 2;
}

/*
 * `subject` starts the message. In format 1 this warns, and is true: the spec keeps its meaning.
 * Otherwise it complains, and is false.
 */
bool vacuous(struct problems *problems, struct place place, enum vacuity vacuity,
             const char *subject);

#endif
