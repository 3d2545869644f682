/* How one case went: all that a report needs. */
#ifndef RDMASPEC_RUN_VERDICT_OUTCOME_H
#define RDMASPEC_RUN_VERDICT_OUTCOME_H

#include "engine/plan/plan.h"

enum blame {
    BLAME_TARGET, /* a `known` entry may excuse it */
    BLAME_RESULT, /* the spec could make no sense of what the target gave: nothing does */
    BLAME_OTHER,  /* the spec, the testbed or an interrupt: nothing does, and it judges nothing */
};

struct failure {
    const char *text;
    const char *detail; /* the library's own words, or NULL */
    struct place place;
    enum blame blame;
};

/* A resource that came to a bad end by itself, which no step has looked at. */
struct unjudged_end {
    int peer;
    const char *resource;
    const char *text;
};

/* It failed if it has failures; else it was skipped if it has a reason to; else it passed. */
struct outcome {
    struct arena arena;
    struct test_case test_case;
    struct failure *failures;
    size_t failure_count;
    struct problem *warnings;
    size_t warning_count;
    struct unjudged_end *unjudged_ends;
    size_t unjudged_end_count;
    const char *skip;
    const char *known; /* the reason of the `known` entry that applies, or NULL */
    const char *known_url;
    struct buffer output;
    struct value *measurements; /* a list of maps */
    struct words artifacts;
    struct words comments; /* lines about its hosts, which are no part of its verdict */
    int64_t duration;
};

struct outcome *outcome_new(const struct test_case *test_case);
void outcome_free(struct outcome *outcome);

/* Copies the texts. A failure that it already has is left out. */
void outcome_fail(struct outcome *outcome, enum blame blame, struct place place, const char *text,
                  const char *detail);

/* Adds to the detail of each failure so far. */
void outcome_add_detail(struct outcome *outcome, const char *detail);

/* Each problem becomes a failure, and each warning is copied. */
void outcome_add_problems(struct outcome *outcome, enum blame blame,
                          const struct problems *problems);

/* A skip for something that the testbed lacks, or with `strict` a failure. */
void outcome_lacks(struct outcome *outcome, bool strict, struct place place, const char *reason);

/* Adds the failures' texts, one a line. */
void outcome_message(struct buffer *out, const struct outcome *outcome);

static inline bool outcome_is_failure(const struct outcome *outcome)
{
    return outcome->failure_count && !outcome->known;
}

#endif
