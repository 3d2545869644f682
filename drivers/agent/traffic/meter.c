#include "drivers/agent/traffic/meter.h"

#include "drivers/sdk/record.h"
#include "engine/base/clock.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_LAPS = 64,
    LAPS_OF_LONG_SWEEP = 8, /* each a run of neighbouring sizes */
    FINE_BITS = 6,          /* so a percentile is within 2% */
    BUCKETS = 40 << FINE_BITS,
};

struct latencies {
    uint64_t count;
    uint64_t sum;
    uint64_t longest;
    uint64_t buckets[BUCKETS];
};

struct lap {
    size_t first_size;
    size_t last_size;
    struct tally tally;
    int64_t nanoseconds;
    double latency_ns; /* 0 if it was not sampled */
    double p99_ns;
};

struct meter {
    const struct plan *plan;
    size_t sizes_per_lap;
    size_t lap_count; /* that are over */
    int64_t lap_started;
    struct lap laps[MAX_LAPS];
    struct latencies in_lap;
    struct latencies in_all;
};

static size_t bucket_of(uint64_t value)
{
    const int shift = MAX(63 - __builtin_clzll(value | 1) - FINE_BITS, 0);
    return MIN(((size_t)shift << FINE_BITS) + (value >> shift), BUCKETS - 1);
}

static uint64_t top_of(size_t bucket)
{
    const size_t shift = MAX(bucket >> FINE_BITS, 1) - 1;
    return ((uint64_t)(bucket - (shift << FINE_BITS) + 1) << shift) - 1;
}

static void add_latency(struct latencies *latencies, uint64_t value)
{
    latencies->count++;
    latencies->sum += value;
    latencies->longest = MAX(latencies->longest, value);
    latencies->buckets[bucket_of(value)]++;
}

static void summarise(const struct latencies *latencies, struct lap *lap)
{
    if (latencies->count == 0)
        return;
    const uint64_t rank = latencies->count - latencies->count / 100;
    size_t bucket = 0;
    for (uint64_t seen = latencies->buckets[0]; seen < rank; seen += latencies->buckets[bucket])
        bucket++;
    lap->latency_ns = (double)latencies->sum / (double)latencies->count;
    lap->p99_ns = (double)MIN(top_of(bucket), latencies->longest);
}

struct meter *meter_new(struct call *call, const struct plan *plan)
{
    struct meter *meter = call_alloc(call, 1, sizeof(*meter));
    meter->plan = plan;
    meter->sizes_per_lap =
        plan->size_count <= MAX_LAPS ? 1 : howmany(plan->size_count, LAPS_OF_LONG_SWEEP);
    return meter;
}

void meter_start(struct meter *meter)
{
    meter->lap_started = clock_now();
}

void meter_add_latency(struct meter *meter, int64_t nanoseconds)
{
    add_latency(&meter->in_lap, nanoseconds);
    add_latency(&meter->in_all, nanoseconds);
}

static void end_lap(struct meter *meter)
{
    const struct plan *plan = meter->plan;
    const size_t first = meter->lap_count * meter->sizes_per_lap;
    const size_t end = MIN(first + meter->sizes_per_lap, plan->size_count);
    const int64_t now = clock_now();
    struct lap *lap = &meter->laps[meter->lap_count++];
    lap->first_size = plan->sizes[first];
    lap->last_size = plan->sizes[end - 1];
    lap->nanoseconds = now - meter->lap_started;
    lap->tally.messages = (end - first) * plan->iterations;
    for (size_t i = first; i < end; i++)
        lap->tally.bytes += plan->sizes[i] * plan->iterations;
    summarise(&meter->in_lap, lap);
    memset(&meter->in_lap, 0, sizeof(meter->in_lap));
    meter->lap_started = now;
}

/* The last lap runs until the meter stops. */
uint64_t meter_pass(struct meter *meter, uint64_t count)
{
    const struct plan *plan = meter->plan;
    for (;;) {
        const size_t sizes = (meter->lap_count + 1) * meter->sizes_per_lap;
        if (sizes >= plan->size_count)
            return UINT64_MAX;
        const uint64_t boundary = plan->warmup + sizes * plan->iterations;
        if (count < boundary)
            return boundary;
        end_lap(meter);
    }
}

void meter_stop(struct meter *meter)
{
    meter_pass(meter, meter->plan->total);
    end_lap(meter);
}

static void put_figures(const struct lap *lap, struct record *record)
{
    const double seconds = (double)MAX(lap->nanoseconds, 1) / NS_PER_S;
    record_put_u64(record, "messages", lap->tally.messages);
    record_put_u64(record, "bytes", lap->tally.bytes);
    record_put_real(record, "seconds", seconds);
    record_put_real(record, "mb_per_s", (double)lap->tally.bytes / 1e6 / seconds);
    if (lap->latency_ns > 0) {
        record_put_real(record, "latency_us", lap->latency_ns / NS_PER_US);
        record_put_real(record, "p99_us", lap->p99_ns / NS_PER_US);
    }
}

static struct record *put_measurement(const struct plan *plan, const struct lap *lap,
                                      struct record *result)
{
    struct record *item = record_put_child(result, "measurements");
    record_put_text(item, "op", constant_name(&traffic_ops, plan->op));
    record_put_text(item, "mode", constant_name(&traffic_modes, plan->mode));
    if (lap->first_size != lap->last_size)
        record_put_u64(item, "first_size", lap->first_size);
    record_put_u64(item, "size", lap->last_size);
    put_figures(lap, item);
    if (lap->tally.lost > 0)
        record_put_u64(item, "lost", lap->tally.lost);
    return item;
}

void meter_report(const struct meter *meter, const struct tally *tally, struct record *result)
{
    struct lap whole = {
        .first_size = meter->laps[0].first_size,
        .last_size = meter->laps[meter->lap_count - 1].last_size,
        .tally = *tally,
    };
    for (size_t i = 0; i < meter->lap_count; i++)
        whole.nanoseconds += meter->laps[i].nanoseconds;
    summarise(&meter->in_all, &whole);
    put_figures(&whole, result);

    /* Losses are not known by size. */
    const struct plan *plan = meter->plan;
    struct record *first = put_measurement(plan, tally->lost > 0 ? &whole : meter->laps, result);
    if (plan->dropped_count > 0) {
        record_put_u64(first, "dropped_sizes", plan->dropped_count);
        record_put_u64(first, "dropped_above", plan->size_limit);
    }
    for (size_t i = 1; tally->lost == 0 && i < meter->lap_count; i++)
        put_measurement(plan, &meter->laps[i], result);
    record_put_u64(result, "dropped_sizes", plan->dropped_count);
}

/* clang-format off */
#define FIGURES                                                                                    \
    F_INTEGER("messages", "Messages that arrived; in a ping-pong, round trips.", .summed = true),  \
    F_INTEGER("bytes", "The bytes in them, one way.", .summed = true),                             \
    F_INTEGER("lost", "Messages or round trips that an unreliable transport lost.",                \
              .summed = true),                                                                     \
    F_REAL("seconds", "Wall time, without the warm-up.", .unit_ns = NS_PER_S),                     \
    F_REAL("mb_per_s", "Millions of those bytes a second.", .summed = true),                       \
    F_REAL("latency_us", "The mean of half a round trip; in a stream, from post to completion.",   \
           .unit_ns = NS_PER_US),                                                                  \
    F_REAL("p99_us", "The 99th percentile of the same.", .unit_ns = NS_PER_US)
/* clang-format on */

static const struct field measurement_fields[] = {
    F_TEXT("op", "The operation."),
    F_TEXT("mode", "The mode."),
    F_INTEGER("first_size", "If the item covers several sizes, the first."),
    F_INTEGER("size", "The size, or the last that the item covers."),
    FIGURES,
    F_INTEGER("dropped_sizes", "In a sweep's first item, how many sizes were too long to run."),
    F_INTEGER("dropped_above", "The transport's limit, which they were above."),
    {0},
};

const struct field traffic_results[] = {
    FIGURES,
    F_INTEGER("max_outstanding", "The most operations that one initiator had in flight."),
    F_INTEGER("refused", "Operations that found the queue full, and had to wait.", .summed = true),
    F_INTEGER("dropped_sizes", "Sizes that were left out, being above the transport's limit."),
    F_RECORD("measurements", measurement_fields, "The figures by size.", .list = true),
    {0},
};
