/*
 * Each pair that no row holds yet starts a new row, which is completed greedily. Where `exclude`
 * forbids a choice the search backs up, so a pair is left out only if no allowed case holds it.
 */
#include "engine/plan/combinations.h"

#include "engine/plan/bounds.h"
#include "engine/spec/steps/rules.h"

#include <stdlib.h>

enum {
    CANDIDATES = 32, /* how many of an axis's values are compared for each row */
    MOST_DEAD_ENDS = 100000,
};

struct cover {
    struct combinations *combinations;
    const struct axis *axes;
    size_t width;
    uint64_t *row;
    uint64_t constrained;    /* one bit for each axis that `exclude` may read */
    size_t order[MOST_AXES]; /* of completion: those first, so that dead ends show early */
    size_t offsets[MOST_AXES][MOST_AXES];
    bool *covered;
    struct bounds bounds;
    size_t dead_ends;
};

static bool *pair_at(const struct cover *cover, size_t a, size_t b)
{
    const size_t low = a < b ? a : b, high = a < b ? b : a;

    return &cover->covered[cover->offsets[low][high] + cover->row[low] * cover->axes[high].count +
                           cover->row[high]];
}

static uint64_t constrained_axes(struct combinations *combinations)
{
    const struct test *test = combinations->test;
    struct problems ignored = {0};
    struct scope scope = {
        .test = test, .arena = &combinations->arena, .problems = &ignored, .checking = true};

    if (test->catalog)
        rules_exclude(&scope);
    problems_free(&ignored);
    /* One axis's values may read any other. */
    for (size_t i = 0; i < test->axis_count; i++)
        if (scope.axes_read >> i & 1 && test->axes[i].source && test->axes[i].source->has_dollar)
            return UINT64_MAX;
    return scope.axes_read;
}

static uint64_t best_value(struct cover *cover, size_t axis)
{
    const uint64_t count = cover->axes[axis].count;
    uint64_t start = 0, best = 0;
    size_t most_new = 0;

    for (size_t other = 0; other < cover->width; other++)
        start += cover->row[other] == INDEX_UNKNOWN ? 0 : cover->row[other];
    for (uint64_t i = 0; i < count && i < CANDIDATES; i++) {
        size_t new_pairs = 0;

        cover->row[axis] = (start + i) % count;
        for (size_t other = 0; other < cover->width; other++)
            new_pairs += other != axis && cover->row[other] != INDEX_UNKNOWN &&
                         !*pair_at(cover, axis, other);
        if (i == 0 || new_pairs > most_new) {
            best = cover->row[axis];
            most_new = new_pairs;
        }
    }
    return best;
}

static bool is_excluded(struct cover *cover)
{
    return combinations_exclude(cover->combinations) || bounds_exclude(&cover->bounds, cover->row);
}

static bool has_given_up(const struct cover *cover)
{
    return cover->dead_ends > MOST_DEAD_ENDS ||
           is_called_off(cover->combinations->interruptible_from);
}

static bool complete_row(struct cover *cover, size_t position)
{
    while (position < cover->width && cover->row[cover->order[position]] != INDEX_UNKNOWN)
        position++;
    if (position == cover->width)
        return true;
    const size_t axis = cover->order[position];
    const uint64_t count = cover->axes[axis].count, best = best_value(cover, axis);

    for (uint64_t i = 0; i < count && !has_given_up(cover); i++) {
        cover->row[axis] = (best + i) % count;
        if (cover->constrained >> axis & 1 && is_excluded(cover))
            continue;
        if (complete_row(cover, position + 1))
            return true;
    }
    cover->row[axis] = INDEX_UNKNOWN;
    cover->dead_ends++;
    return false;
}

static void keep_row(struct cover *cover)
{
    struct combinations *combinations = cover->combinations;
    const size_t kept = combinations->row_count++;

    if ((kept & (kept - 1)) == 0)
        combinations->rows =
            xrealloc(combinations->rows, (2 * kept + 1) * cover->width, sizeof(uint32_t));
    for (size_t a = 0; a < cover->width; a++) {
        combinations->rows[kept * cover->width + a] = (uint32_t)cover->row[a];
        for (size_t b = 0; b < a; b++)
            *pair_at(cover, a, b) = true;
    }
}

static void cover_two_axes(struct cover *cover, size_t a, size_t b)
{
    const uint64_t b_count = cover->axes[b].count;

    for (uint64_t pair = 0; pair < cover->axes[a].count * b_count && !has_given_up(cover); pair++) {
        for (size_t axis = 0; axis < cover->width; axis++)
            cover->row[axis] = INDEX_UNKNOWN;
        cover->row[a] = pair / b_count;
        cover->row[b] = pair % b_count;
        if (!*pair_at(cover, a, b) && !is_excluded(cover) && complete_row(cover, 0))
            keep_row(cover);
    }
}

/* The largest axes need the most rows, and the others' pairs come free in those. */
static void sort_by_size(const struct cover *cover, size_t *sorted)
{
    for (size_t axis = 0; axis < cover->width; axis++) {
        size_t slot = axis;

        for (; slot && cover->axes[sorted[slot - 1]].count < cover->axes[axis].count; slot--)
            sorted[slot] = sorted[slot - 1];
        sorted[slot] = axis;
    }
}

void cover_pairs(struct combinations *combinations)
{
    struct cover cover = {.combinations = combinations,
                          .axes = combinations->test->axes,
                          .width = combinations->test->axis_count,
                          .row = combinations->indices,
                          .constrained = constrained_axes(combinations)};
    size_t by_size[MOST_AXES] = {0}, pairs = 0, ordered = 0;

    for (size_t a = 0; a < cover.width; a++) {
        for (size_t b = a + 1; b < cover.width; b++) {
            cover.offsets[a][b] = pairs;
            pairs += cover.axes[a].count * cover.axes[b].count;
        }
    }
    cover.covered = xcalloc(pairs, sizeof(bool));
    bounds_read(&cover.bounds, combinations->test);
    sort_by_size(&cover, by_size);
    for (unsigned int constrained = 2; constrained-- > 0;)
        for (size_t i = 0; i < cover.width; i++)
            if ((cover.constrained >> by_size[i] & 1) == constrained)
                cover.order[ordered++] = by_size[i];
    for (size_t a = 0; a < cover.width; a++)
        for (size_t b = a + 1; b < cover.width; b++)
            cover_two_axes(&cover, by_size[a], by_size[b]);
    combinations->too_hard = cover.dead_ends > MOST_DEAD_ENDS;
    bounds_free(&cover.bounds);
    free(cover.covered);
}
