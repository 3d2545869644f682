#include "engine/report/results/passes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int by_value(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;

    return (a > b) - (a < b);
}

static double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof(*values), by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* What each wavers by on a steady machine. */
static const double WAVERS[CONDITIONS] = {
    [CONDITION_WORK] = 1.3, [CONDITION_TO_WORK] = 1.3, [CONDITION_HANDOFF] = 2};

/* The machine can change once a pass has timed it, so it takes this many to outvote such a pass. */
enum {
    QUORUM = 3
};

/* 1 unless both are known. */
static double growth(const struct measured *old, const struct measured *new,
                     enum condition condition)
{
    const double before = old->conditions[condition], now = new->conditions[condition];

    return before && now ? now / before : 1;
}

static double either_way(double ratio)
{
    return fmax(ratio, 1 / ratio);
}

bool passes_ran_alike(const struct measured *a, const struct measured *b)
{
    for (enum condition condition = 0; condition < CONDITIONS; condition++)
        if (either_way(growth(a, b, condition)) > WAVERS[condition])
            return false;
    return true;
}

/* One end that speeds up can slow a stream too, by contending more for their queue. */
double passes_processors_slowdown(const struct measured *old, const struct measured *new)
{
    const double from = growth(old, new, CONDITION_WORK), to = growth(old, new, CONDITION_TO_WORK);
    const bool knows_both =
        old->conditions[CONDITION_TO_WORK] && new->conditions[CONDITION_TO_WORK];

    return fmax(fmax(from, to), knows_both ? either_way(from / to) : 1);
}

double passes_processors_speedup(const struct measured *old, const struct measured *new)
{
    return fmin(1, fmin(growth(old, new, CONDITION_WORK), growth(old, new, CONDITION_TO_WORK)));
}

/* By how its ends fall into step, a cache line may go there and back for each message. */
static double step_slowdown(const struct measured *old, const struct measured *new)
{
    const double messages_per_ns = old->figures[FIGURE_BANDWIDTH] / fmax(old->size, 1) / 1000;

    return strcmp(old->mode, "stream") == 0
               ? 1 + 2 * new->conditions[CONDITION_HANDOFF] * messages_per_ns
               : 1;
}

double passes_caches_slowdown(const struct measured *old, const struct measured *new)
{
    const double handoff = growth(old, new, CONDITION_HANDOFF);

    /* Between caches, a ping-pong can lose somewhat more than the handoff shows. */
    return fmax(step_slowdown(old, new),
                handoff > WAVERS[CONDITION_HANDOFF] ? 2 * handoff : handoff);
}

static size_t count_like(const struct measured *model, const struct measured *whole)
{
    size_t alike = 0;

    for (size_t i = 0; i < whole->pass_count; i++)
        alike += passes_ran_alike(model, &whole->passes[i]);
    return alike;
}

/* The pass of `a` that most of both ran like, if at least `least` of each did. */
static const struct measured *most_typical(const struct measured *a, const struct measured *b,
                                           size_t least)
{
    const struct measured *best = NULL;

    for (size_t i = 0; i < a->pass_count && least <= MIN(a->pass_count, b->pass_count); i++) {
        const size_t in_a = count_like(&a->passes[i], a), in_b = count_like(&a->passes[i], b);

        if (MIN(in_a, in_b) >= least) {
            best = &a->passes[i];
            least = MIN(in_a, in_b) + 1;
        }
    }
    return best;
}

static size_t count_runs(const struct measured *passes, size_t count)
{
    size_t runs = 1;

    for (size_t i = 1; i < count; i++)
        runs += passes[i].rerun != passes[i - 1].rerun;
    return runs;
}

/* The spread is the passes' own, or their range without the outer quarters if that is more.
 * Only separate runs are independent, so only their number makes the median surer. */
static struct measured join_like(const struct measured *model, const struct measured *whole)
{
    struct measured joined = *whole;
    struct measured *passes = xcalloc(whole->pass_count, sizeof(*passes));
    double *values = xcalloc(whole->pass_count, sizeof(*values));
    size_t count = 0;

    for (size_t i = 0; i < whole->pass_count; i++)
        if (passes_ran_alike(model, &whole->passes[i]))
            passes[count++] = whole->passes[i];
    const size_t outer = count / 4;

    for (size_t condition = 0; condition < CONDITIONS; condition++) {
        for (size_t i = 0; i < count; i++)
            values[i] = passes[i].conditions[condition];
        joined.conditions[condition] = sort_for_median(values, count);
    }
    for (size_t i = 0; i < count; i++)
        values[i] = passes[i].spread;
    joined.spread = sort_for_median(values, count);
    for (size_t figure = 0; figure < FIGURES; figure++) {
        for (size_t i = 0; i < count; i++)
            values[i] = passes[i].figures[figure];
        const double median = joined.figures[figure] = sort_for_median(values, count);

        if (figure == FIGURE_BANDWIDTH && median > 0)
            joined.spread =
                fmax(joined.spread, (values[count - 1 - outer] - values[outer]) / median);
    }
    joined.spread /= sqrt((double)count_runs(passes, count));
    free(values);
    free(passes);
    return joined;
}

void passes_match(struct measured *old, struct measured *new)
{
    const struct measured *model = most_typical(old, new, QUORUM);

    if (!model)
        return;
    *old = join_like(model, old);
    *new = join_like(model, new);
}

static void set_passes(struct measured *whole, const struct measured *passes, size_t count)
{
    whole->passes = passes;
    whole->pass_count = count;
    *whole = join_like(most_typical(whole, whole, 1), whole);
}

/* What was taken once is its own pass. */
static size_t copy_passes(struct measured *to, const struct measured *whole)
{
    const size_t count = MAX(whole->pass_count, 1);

    memcpy(to, whole->pass_count ? whole->passes : whole, count * sizeof(*to));
    return count;
}

void passes_add(struct measured *whole, const struct measured *more, struct arena *arena)
{
    struct measured *passes =
        arena_alloc(arena, whole->pass_count + more->pass_count + 2, sizeof(*passes));
    const size_t had = copy_passes(passes, whole);
    const size_t count = had + copy_passes(passes + had, more);

    for (size_t i = had; i < count; i++)
        passes[i].rerun = passes[had - 1].rerun + 1;
    set_passes(whole, passes, count);
}

void passes_join(struct case_result *result, struct arena *arena)
{
    struct measured *all = result->measured;
    struct measured *passes = xcalloc(result->measured_count + 1, sizeof(*passes));

    for (size_t first = 0; first < result->measured_count; first++) {
        size_t count = 1, kept = first + 1;
        bool is_latest = true;

        passes[0] = all[first];
        for (size_t i = first + 1; i < result->measured_count; i++) {
            const bool is_alike = measure_the_same(&all[first], &all[i]);

            is_latest &= !is_alike || all[i].is_again;
            if (is_alike && is_latest)
                passes[count++] = all[i];
            else
                all[kept++] = all[i];
        }
        if (count > 1) {
            struct measured *copy = arena_alloc(arena, count, sizeof(*copy));

            set_passes(&all[first], memcpy(copy, passes, count * sizeof(*copy)), count);
        }
        result->measured_count = kept;
    }
    free(passes);
}
