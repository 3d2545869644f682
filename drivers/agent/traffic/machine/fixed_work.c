#include "drivers/agent/traffic/machine/fixed_work.h"

#include "engine/base/clock.h"

#include <stdlib.h>
#include <string.h>

/* A processor that has slept takes a while to reach its speed. */
static const int64_t WARM_UP = 3 * NS_PER_MS;

enum {
    PAGE = 4096, /* with more than one, the time depends on where they lie */
    COMPARISONS = 128,
    SAMPLES = 63, /* the median of the last leaves out interruptions */
};

static int by_value(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

int64_t fixed_work_time(void)
{
    /* Through a pointer, or the compiler would leave the work out. */
    static int (*const volatile compare)(const void *, const void *, size_t) = memcmp;
    _Alignas(PAGE) const unsigned char page[PAGE] = {0};
    int64_t samples[SAMPLES];
    const int64_t warm = clock_now() + WARM_UP;
    for (size_t i = 0; i < SAMPLES || clock_now() < warm; i++) {
        const int64_t began = clock_now();
        for (int done = 0; done < COMPARISONS; done++)
            compare(page, page + PAGE / 2, PAGE / 2);
        samples[i % SAMPLES] = clock_now() - began;
    }
    qsort(samples, SAMPLES, sizeof(*samples), by_value);
    return samples[SAMPLES / 2];
}
