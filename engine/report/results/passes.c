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

/* What each wavers by on a steady machine. */
static const double WORK_WAVERS = 1.15, HANDOFF_WAVERS = 2;

/* 1 unless both are known. */
static double ratio(double before, double now)
{
    return before && now ? now / before : 1;
}

static bool is_within(double a, double b, double factor)
{
    return fmax(ratio(a, b), ratio(b, a)) <= factor;
}

bool passes_ran_alike(const struct measured *a, const struct measured *b)
{
    return is_within(a->work_ns, b->work_ns, WORK_WAVERS) &&
           is_within(a->handoff_ns, b->handoff_ns, HANDOFF_WAVERS);
}

double passes_machine_slowdown(const struct measured *old, const struct measured *new)
{
    const double handoff = ratio(old->handoff_ns, new->handoff_ns);

    /* Between caches, a ping-pong can lose somewhat more than the handoff shows. */
    return fmax(ratio(old->work_ns, new->work_ns), 1) * fmax(handoff, 1) *
           (handoff > HANDOFF_WAVERS ? 2 : 1);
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
        values[i] = passes[i].handoff_ns;
    joined.handoff_ns = sort_for_median(values, count);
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
