#include "drivers/agent/traffic/machine/evictor.h"

#include "engine/base/clock.h"

enum {
    PERIOD_BYTES = 16 * 1024 * 1024,
    PERIODS_PER_TRIAL = 64,
    FIRST_TRIAL = 2, /* the first period also pays for page faults */
};

#if defined(__x86_64__)

#include <cpuid.h>
#include <immintrin.h>

enum {
    CACHE_LINE = 64
};

static bool can_evict(void)
{
    unsigned int eax, ebx, ecx, edx;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_CLFLUSHOPT);
}

__attribute__((target("clflushopt"))) static void evict(unsigned char *bytes, size_t length)
{
    for (size_t offset = 0; offset < length; offset += CACHE_LINE)
        _mm_clflushopt(bytes + offset);
}

#else

static bool can_evict(void)
{
    return false;
}

static void evict(unsigned char *bytes, size_t length)
{
    (void)bytes, (void)length;
}

#endif

static void end_period(struct evictor *evictor)
{
    const int64_t now = clock_now();
    const double cost = (double)(now - evictor->began) / (double)evictor->bytes;
    const bool was_trial = evictor->period % PERIODS_PER_TRIAL == FIRST_TRIAL;
    const bool trial_next = ++evictor->period % PERIODS_PER_TRIAL == FIRST_TRIAL;
    if (trial_next || (was_trial && cost >= evictor->usual_cost))
        evictor->evicting = !evictor->evicting && can_evict();
    evictor->usual_cost = cost;
    evictor->began = now;
    evictor->bytes = 0;
}

void evictor_visit(struct evictor *evictor, unsigned char *bytes, size_t length)
{
    if (evictor->evicting)
        evict(bytes, length);
    evictor->bytes += length;
    if (evictor->bytes >= PERIOD_BYTES)
        end_period(evictor);
}
