#include "engine/plan/combinations.h"

#include "engine/spec/steps/rules.h"

#include <stdlib.h>

static bool uses_rows(const struct test *test)
{
    return test->pairwise && test->axis_count > 2;
}

void combinations_start(struct combinations *combinations, const struct test *test,
                        const struct value *const *facts)
{
    *combinations = (struct combinations){.test = test, .facts = facts};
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
    while (count_up(combinations))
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
