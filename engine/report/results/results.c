#include "engine/report/results/results.h"

#include "engine/report/results/printable.h"

#include <stdlib.h>
#include <string.h>

const char *const figure_keys[FIGURES] = {"mb_per_s", "latency_us", "p99_us"};
const char *const condition_keys[CONDITIONS] = {"work_ns", "to_work_ns", "handoff_ns"};
const char *const detail_keys[DETAILS] = {"message", "detail",    "at",    "rerun",
                                          "url",     "artifacts", "output"};

void results_problem(struct run_results *results, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_vprintf(&results->arena, format, arguments);
    va_end(arguments);
    text = printable_copy(&results->arena, text, strlen(text));
    ARENA_APPEND(&results->arena, results->problems, results->problem_count, text);
}

void results_free(struct run_results *results)
{
    arena_free(&results->arena);
    *results = (struct run_results){0};
}

bool result_passed(const struct case_result *result)
{
    return result->kind == RESULT_PASSED || result->kind == RESULT_MENDED;
}

static int by_case_name(const void *left, const void *right)
{
    return strcmp((*(const struct case_result *const *)left)->name,
                  (*(const struct case_result *const *)right)->name);
}

bool results_overlap(const struct run_results *results)
{
    const size_t count = results->case_count;

    if (count == 0 || results->cases[0]->source == results->cases[count - 1]->source)
        return false;
    const struct case_result **sorted = xcalloc(count, sizeof(*sorted));
    bool overlap = false;

    memcpy(sorted, results->cases, count * sizeof(*sorted));
    qsort(sorted, count, sizeof(*sorted), by_case_name);
    for (size_t i = 1; i < count && !overlap; i++)
        overlap = sorted[i]->source != sorted[i - 1]->source &&
                  strcmp(sorted[i]->name, sorted[i - 1]->name) == 0;
    free(sorted);
    return overlap;
}

bool measure_the_same(const struct measured *a, const struct measured *b)
{
    return a->size == b->size && strcmp(a->op, b->op) == 0 && strcmp(a->mode, b->mode) == 0;
}
