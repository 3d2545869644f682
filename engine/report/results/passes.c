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

/* The spread is the passes' own, or their range if that is more. */
static struct measured join(const struct measured *passes, size_t count)
{
    double *values = xcalloc(count, sizeof(*values));
    struct measured joined = passes[0];

    for (size_t i = 0; i < count; i++)
        values[i] = passes[i].spread;
    joined.spread = sort_for_median(values, count);
    for (size_t figure = 0; figure < FIGURES; figure++) {
        for (size_t i = 0; i < count; i++)
            values[i] = passes[i].figures[figure];
        const double median = joined.figures[figure] = sort_for_median(values, count);

        if (figure == FIGURE_BANDWIDTH && median > 0)
            joined.spread = fmax(joined.spread, (values[count - 1] - values[0]) / median);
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
        all[first] = join(passes, count);
        result->measured_count = kept;
    }
    free(passes);
}
