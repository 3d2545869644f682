/* Finished runs, as read back from their TAP. All text is valid UTF-8 that XML can hold. */
#ifndef RDMASPEC_REPORT_RESULTS_RESULTS_H
#define RDMASPEC_REPORT_RESULTS_RESULTS_H

#include "engine/base/arena.h"

#include <stdbool.h>

/* What the TAP's writer and its reader agree on: after SKIP, under --known-as-skip; in a comment.
 */
#define KNOWN_SKIP_PREFIX "known issue:"
#define ORIGIN_PREFIX "run of "

enum result_kind {
    RESULT_PASSED,
    RESULT_FAILED,
    RESULT_SKIPPED,
    RESULT_KNOWN,  /* not ok # TODO */
    RESULT_MENDED, /* ok # TODO: it passed in spite of a `known` entry */
    RESULT_KINDS,
};

enum figure {
    FIGURE_BANDWIDTH,
    FIGURE_LATENCY,
    FIGURE_P99,
    FIGURES,
};

/* Each figure's key in a YAML block. */
extern const char *const figure_keys[FIGURES];

/* Timings of the machine itself, taken beside a figure. */
enum condition {
    CONDITION_WORK,
    CONDITION_TO_WORK,
    CONDITION_HANDOFF,
    CONDITIONS,
};

extern const char *const condition_keys[CONDITIONS];

struct measured {
    const char *op;
    const char *mode;
    double size;
    double figures[FIGURES];       /* 0 if absent */
    double spread;                 /* of its rounds, as a share of the figure; 0 with one round */
    double conditions[CONDITIONS]; /* 0 if absent */
    bool is_again;
    size_t rerun;                  /* of a pass: which of the pooled runs it is from */
    const struct measured *passes; /* what it was joined from, if from several */
    size_t pass_count;
};

bool measure_the_same(const struct measured *a, const struct measured *b);

enum detail {
    DETAIL_MESSAGE,
    DETAIL_ERROR_TEXT,
    DETAIL_AT,
    DETAIL_RERUN,
    DETAIL_URL,
    DETAIL_ARTIFACTS,
    DETAIL_OUTPUT,
    DETAILS,
};

extern const char *const detail_keys[DETAILS];

/* Text that is absent is empty. */
struct case_result {
    const char *name;   /* STEM: TEST [target=T axis=value] */
    const char *test;   /* STEM: TEST */
    const char *target; /* as the name shows it */
    const char *axes;   /* axis=value, without the target */
    const char *source; /* the file or folder that the user named */
    const char *reason; /* of a skip or a known issue */
    const char *details[DETAILS];
    size_t position; /* among all that were read */
    enum result_kind kind;
    double duration_ms;
    struct measured *measured;
    size_t measured_count;
};

/* A comment: the explanation of a test's failures or, with no test, a target's description. */
struct run_note {
    const char *test;
    const char *source;
    const char *text;
};

/* Zeroed, it is empty. */
struct run_results {
    struct arena arena;
    struct case_result **cases;
    size_t case_count;
    size_t counts[RESULT_KINDS];
    struct run_note *notes;
    size_t note_count;
    struct run_note *origins; /* when, where and how: the first for each source */
    size_t origin_count;
    const char **problems; /* each says why some input is not a whole run of rdmaspec */
    size_t problem_count;
};

void results_problem(struct run_results *results, const char *format, ...) PRINTF_LIKE(2);
void results_free(struct run_results *results);

bool result_passed(const struct case_result *result);

/* Whether two sources hold the same case, as with one suite run on two kernels. */
bool results_overlap(const struct run_results *results);

#endif
