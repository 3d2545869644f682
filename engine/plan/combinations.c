#include "engine/plan/combinations.h"

#include "engine/base/clock.h"
#include "engine/base/interrupt.h"
#include "engine/spec/steps/rules.h"

#include <stdlib.h>

static bool uses_rows(const struct test *test)
{
    return test->pairwise && test->axis_count > 2;
}

bool is_called_off(int64_t interruptible_from)
{
    return interruptible_from && interrupt_signal() && clock_now() >= interruptible_from;
}

void combinations_start(struct combinations *combinations, const struct test *test,
                        const struct value *const *facts, int64_t interruptible_from)
{
    *combinations = (struct combinations){
        .test = test, .facts = facts, .interruptible_from = interruptible_from};
    if (uses_rows(test))
        cover_pairs(combinations);
}

bool combinations_exclude(struct combinations *combinations)
{
    struct problems ignored = {0};
    struct scope scope = {.test = combinations->test,
                          .arena = &combinations->arena,
                          .problems = &ignored,
                          .indices = combinations->indices,
                          .facts = combinations->facts};
    const bool excluded = scope.test->catalog && rules_exclude(&scope) == TRUTH_TRUE;

    problems_free(&ignored);
    arena_reset(&combinations->arena);
    return excluded;
}

static bool count_up(struct combinations *combinations)
{
    const struct test *test = combinations->test;

    if (combinations->given++ == 0)
        return true;
    for (size_t axis = test->axis_count; axis-- > 0;) {
        if (++combinations->indices[axis] < test->axes[axis].count)
            return true;
        combinations->indices[axis] = 0;
    }
    return false;
}

static bool next_row(struct combinations *combinations)
{
    const size_t width = combinations->test->axis_count;

    if (combinations->given == combinations->row_count)
        return false;
    for (size_t axis = 0; axis < width; axis++)
        combinations->indices[axis] = combinations->rows[combinations->given * width + axis];
    combinations->given++;
    return true;
}

bool combinations_next(struct combinations *combinations)
{
    if (uses_rows(combinations->test))
        return next_row(combinations);
    while (count_up(combinations) && !is_called_off(combinations->interruptible_from))
        if (!combinations_exclude(combinations))
            return true;
    return false;
}

void combinations_end(struct combinations *combinations)
{
    arena_free(&combinations->arena);
    free(combinations->rows);
    *combinations = (struct combinations){0};
}

void check_pairwise(struct spec *spec)
{
    for (size_t i = 0; i < spec->test_count && !spec->problems.count; i++) {
        const struct test *test = &spec->tests[i];
        struct combinations combinations;

        if (!uses_rows(test) || !test->exclude->count)
            continue;
        combinations_start(&combinations, test, NULL, 0);
        if (combinations.too_hard)
            complain(&spec->problems, test->exclude->items[0]->place, PAIRWISE_TOO_HARD);
        combinations_end(&combinations);
    }
}
