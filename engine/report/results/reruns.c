#include "engine/report/results/reruns.h"

#include "engine/report/results/passes.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

static const int BADNESS[RESULT_KINDS] = {[RESULT_PASSED] = 0,
                                          [RESULT_MENDED] = 1,
                                          [RESULT_SKIPPED] = 2,
                                          [RESULT_KNOWN] = 3,
                                          [RESULT_FAILED] = 4};

struct kept_case {
    struct case_result *result;
    UT_hash_handle hh;
};

/* Each of the first's measurements is used once, since a case may measure the same thing twice. */
static void pool_figures(struct case_result *first, const struct case_result *rerun,
                         struct arena *arena)
{
    const size_t count = first->measured_count;
    struct measured *all = arena_alloc(arena, count + rerun->measured_count + 1, sizeof(*all));
    bool *used = xcalloc(count + 1, sizeof(*used));

    for (size_t j = 0; j < count; j++)
        all[j] = first->measured[j];
    first->measured = all;
    for (size_t i = 0; i < rerun->measured_count; i++) {
        size_t j = 0;

        while (j < count && (used[j] || !measure_the_same(&all[j], &rerun->measured[i])))
            j++;
        used[j] = true;
        if (j < count)
            passes_add(&all[j], &rerun->measured[i], arena);
        else
            all[first->measured_count++] = rerun->measured[i];
    }
    free(used);
}

static void pool_case(struct case_result *first, const struct case_result *rerun,
                      enum pooled_outcome outcome, struct arena *arena)
{
    const int worse_by = BADNESS[rerun->kind] - BADNESS[first->kind];
    const bool prevails = outcome == POOL_WORST ? worse_by > 0 : worse_by < 0;

    if (result_passed(first) && result_passed(rerun)) {
        pool_figures(first, rerun, arena);
        if (prevails)
            first->kind = rerun->kind;
    } else if (prevails) {
        *first = *rerun;
    }
}

void reruns_pool(struct run_results *results, enum pooled_outcome outcome)
{
    struct kept_case *names = NULL, *kept;
    size_t count = 0;

    for (size_t i = 0; i < results->case_count; i++) {
        struct case_result *result = results->cases[i];

        HASH_FIND_STR(names, result->name, kept);
        if (kept) {
            pool_case(kept->result, result, outcome, &results->arena);
            continue;
        }
        kept = arena_alloc(&results->arena, 1, sizeof(*kept));
        kept->result = results->cases[count++] = result;
        HASH_ADD_KEYPTR(hh, names, result->name, strlen(result->name), kept);
    }
    HASH_CLEAR(hh, names);
    results->case_count = count;
    memset(results->counts, 0, sizeof(results->counts));
    for (size_t i = 0; i < count; i++) {
        results->cases[i]->position = i;
        results->counts[results->cases[i]->kind]++;
    }
}
