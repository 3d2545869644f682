#include "drivers/agent/traffic/machine/fixed_work.h"

#include "engine/base/clock.h"

#include <stdio.h>
#include <stdlib.h>

/* A processor that has slept takes a while to reach its speed. */
static const int64_t WARM_UP = 3 * NS_PER_MS;

enum {
    NUMBERS = 64,
    PRODUCTS = 1024,
    SAMPLES = 63, /* the median of the last leaves out interruptions */
};

static int by_value(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/*
 * On a shared core, calls and branches take nearly twice as long, and a chain of products no
 * longer. Mixed, they lose a little more than a library does, which is what `diff` excuses.
 */
static void work(void)
{
    /* Volatile, or the compiler would leave the work out. */
    static int (*const volatile format)(char *, size_t, const char *, ...) = snprintf;
    volatile uint64_t kept = 3;
    uint64_t product = kept;
    char text[32];
    for (int done = 0; done < NUMBERS; done++)
        format(text, sizeof(text), "%d %s", 123456, "ns");
    for (int done = 0; done < PRODUCTS; done++)
        product *= product;
    kept = product;
}

int64_t fixed_work_time(void)
{
    int64_t samples[SAMPLES];
    const int64_t warm = clock_now() + WARM_UP;
    for (size_t i = 0; i < SAMPLES || clock_now() < warm; i++) {
        const int64_t began = clock_now();
        work();
        samples[i % SAMPLES] = clock_now() - began;
    }
    qsort(samples, SAMPLES, sizeof(*samples), by_value);
    return samples[SAMPLES / 2];
}
