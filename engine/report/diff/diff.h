/* What changed between two runs. */
#ifndef RDMASPEC_REPORT_DIFF_DIFF_H
#define RDMASPEC_REPORT_DIFF_DIFF_H

#include "engine/report/results/results.h"

#define USUAL_THRESHOLD 10

struct target_pair {
    const char *old, *new;
};

struct diff_options {
    double threshold;                  /* in percent */
    size_t lines_per_test;             /* under each heading */
    const struct target_pair *targets; /* if any: only these, each old one against its new one */
    size_t target_count;
    unsigned int fail_on; /* a bit for each alarm */
};

/* In the order of the output. */
enum change_kind {
    NOW_FAILS,
    NOW_KNOWN,
    NOW_SKIPS,
    NOW_GONE,
    FAILS_TOO,
    FAILS_DIFFERENTLY,
    FAILURE_HIDDEN,
    FIXED,
    SLOWER,
    FASTER,
    NOT_COMPARED,
    CHANGE_KINDS,
    LAST_REGRESSION = NOW_GONE,
};

extern const char *const change_headings[CHANGE_KINDS];

/* What --fail-on can add to the regressions. */
enum alarm {
    ALARM_SLOWER,
    ALARM_NEW_FAILURE,
    ALARM_WORSE,
    ALARM_STALE,
    ALARM_NOT_COMPARED,
    ALARMS,
};

extern const char *const alarm_names[ALARMS];

struct change {
    enum change_kind kind;
    const struct case_result *result; /* the old run's, if the change is that it is no longer so */
    size_t test_rank;
    double weight; /* the heaviest of a test come first */
    size_t serial;
    const char *line;
};

struct differences {
    struct arena arena; /* the owner frees it */
    struct change *changes;
    size_t change_count;
    size_t common, added, removed;
    size_t regressions; /* cases that passed, and now fail, skip or are gone */
    size_t alarms[ALARMS];
};

void differences_find(struct differences *found, const struct run_results *old,
                      const struct run_results *new, const struct diff_options *options);

#endif
