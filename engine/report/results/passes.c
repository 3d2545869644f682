#include "engine/report/results/passes.h"

#include <math.h>
#include <stdlib.h>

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

/* Between processors that share a cache it wavers by less; without one it is four times as long. */
bool passes_are_comparable(const struct measured *a, const struct measured *b)
{
    const double least = fmin(a->handoff_ns, b->handoff_ns);

    return least == 0 || fmax(a->handoff_ns, b->handoff_ns) <= 2 * least;
}

static int by_handoff(const void *first, const void *second)
{
    const struct measured *a = first, *b = second;

    return by_value(&a->handoff_ns, &b->handoff_ns);
}

/* Keeps those that ran as the median one did, and gives their number. */
static size_t keep_comparable(struct measured *passes, size_t count, struct measured *median)
{
    size_t kept = 0;

    qsort(passes, count, sizeof(*passes), by_handoff);
    *median = passes[count / 2];
    for (size_t i = 0; i < count; i++)
        if (passes_are_comparable(median, &passes[i]))
            passes[kept++] = passes[i];
    return kept;
}

/* The spread is the passes' own, or their range without the outer quarters if that is more. */
static struct measured join(struct measured *passes, size_t all)
{
    struct measured joined;
    const size_t count = keep_comparable(passes, all, &joined), outer = count / 4;
    double *values = xcalloc(count, sizeof(*values));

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
    free(values);
    return joined;
}

void passes_join(struct case_result *result)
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
        if (count > 1)
            all[first] = join(passes, count);
        result->measured_count = kept;
    }
    free(passes);
}
