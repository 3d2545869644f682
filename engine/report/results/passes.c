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

/* 1 unless both are known, and differ by more than they waver on a steady machine. */
static double change_in(double before, double now, double wavering)
{
    const double least = fmin(before, now);

    return least == 0 || fmax(before, now) <= wavering * least ? 1 : now / before;
}

static double work_change(const struct measured *old, const struct measured *new)
{
    return change_in(old->work_ns, new->work_ns, 1.15);
}

static double handoff_change(const struct measured *old, const struct measured *new)
{
    return change_in(old->handoff_ns, new->handoff_ns, 2);
}

bool passes_ran_alike(const struct measured *a, const struct measured *b)
{
    return work_change(a, b) == 1 && handoff_change(a, b) == 1;
}

double passes_machine_slowdown(const struct measured *old, const struct measured *new)
{
    return fmax(work_change(old, new), 1) * fmax(handoff_change(old, new), 1);
}

/* The one that most others ran like. */
static struct measured most_typical(const struct measured *passes, size_t count)
{
    size_t best = 0, most = 0;

    for (size_t i = 0; i < count && most < count; i++) {
        size_t alike = 0;

        for (size_t j = 0; j < count; j++)
            alike += passes_ran_alike(&passes[i], &passes[j]);
        if (alike > most) {
            best = i;
            most = alike;
        }
    }
    return passes[best];
}

/* The spread is the passes' own, or their range without the outer quarters if that is more. */
static struct measured join(struct measured *passes, size_t all)
{
    struct measured joined = most_typical(passes, all);
    double *values = xcalloc(all, sizeof(*values));
    size_t count = 0;

    for (size_t i = 0; i < all; i++)
        if (passes_ran_alike(&joined, &passes[i]))
            passes[count++] = passes[i];
    const size_t outer = count / 4;

    for (size_t i = 0; i < count; i++)
        values[i] = passes[i].work_ns;
    joined.work_ns = sort_for_median(values, count);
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
