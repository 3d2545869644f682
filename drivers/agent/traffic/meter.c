#include "drivers/agent/traffic/meter.h"

#include "drivers/sdk/record.h"
#include "engine/base/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    FINE_BITS = 6, /* so a percentile is within 2% */
    BUCKETS = 40 << FINE_BITS,
};

struct latencies {
    uint64_t count;
    uint64_t sum;
    uint64_t longest;
    uint64_t buckets[BUCKETS];
};

/* The figures of one size, of a run of sizes, or of all. */
struct item {
    size_t first_size;
    size_t last_size;
    struct tally tally;
    int64_t nanoseconds; /* 0 if it was not timed by itself */
    int64_t usual;       /* the same, had every round taken the median */
    double spread;
    double latency_ns; /* 0 if it was not sampled */
    double p99_ns;
};

struct round {
    int64_t nanoseconds;
    double latency_ns;
    double p99_ns;
};

struct meter {
    const struct plan *plan;
    struct conditions conditions;
    int64_t lap_started;
    int64_t nanoseconds;  /* of all laps */
    struct round *rounds; /* the laps of the item that is running */
    size_t round_count;
    size_t item_count; /* that are over */
    struct item items[MAX_ITEMS];
    struct latencies in_item;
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

static void summarise(const struct latencies *latencies, struct item *item)
{
    if (latencies->count == 0)
        return;
    const uint64_t rank = latencies->count - latencies->count / 100;
    size_t bucket = 0;
    for (uint64_t seen = latencies->buckets[0]; seen < rank; seen += latencies->buckets[bucket])
        bucket++;
    item->latency_ns = (double)latencies->sum / (double)latencies->count;
    item->p99_ns = (double)MIN(top_of(bucket), latencies->longest);
}

static void take_latencies(struct meter *meter, struct item *item)
{
    summarise(&meter->in_item, item);
    memset(&meter->in_item, 0, sizeof(meter->in_item));
}

struct meter *meter_new(struct call *call, const struct plan *plan)
{
    struct meter *meter = call_alloc(call, 1, sizeof(*meter));
    meter->plan = plan;
    meter->rounds = call_alloc(call, MAX(plan->rounds, 1), sizeof(*meter->rounds));
    return meter;
}

void meter_set_conditions(struct meter *meter, struct conditions conditions)
{
    meter->conditions = conditions;
}

void meter_start(struct meter *meter)
{
    meter->lap_started = clock_now();
}

int64_t meter_elapsed(const struct meter *meter)
{
    return clock_now() - meter->lap_started;
}

void meter_add_latency(struct meter *meter, int64_t nanoseconds)
{
    add_latency(&meter->in_item, nanoseconds);
    add_latency(&meter->in_all, nanoseconds);
}

static int by_time(const void *first, const void *second)
{
    const struct round *a = first, *b = second;
    return (a->nanoseconds > b->nanoseconds) - (a->nanoseconds < b->nanoseconds);
}

static void time_item(struct meter *meter, struct item *item)
{
    const size_t count = meter->round_count;
    struct round *rounds = meter->rounds;
    qsort(rounds, count, sizeof(*rounds), by_time);
    const struct round *low = &rounds[(count - 1) / 2], *high = &rounds[count / 2];
    const int64_t median = (low->nanoseconds + high->nanoseconds) / 2;
    for (size_t i = 0; i < count; i++)
        item->nanoseconds += rounds[i].nanoseconds;
    item->usual = median * (int64_t)count;
    /* Without the outer quarters, or one disturbed round would excuse any slowdown. */
    const int64_t range = rounds[count - 1 - count / 4].nanoseconds - rounds[count / 4].nanoseconds;

    item->spread = (double)range / (double)median;
    item->latency_ns = (low->latency_ns + high->latency_ns) / 2;
    item->p99_ns = (low->p99_ns + high->p99_ns) / 2;
    meter->round_count = 0;
}

static void end_item(struct meter *meter)
{
    const struct plan *plan = meter->plan;
    const size_t first = meter->item_count * plan->sizes_per_item;
    const size_t end = MIN(first + plan->sizes_per_item, plan->size_count);
    const uint64_t each = plan->iterations * MAX(plan->rounds, 1);
    struct item *item = &meter->items[meter->item_count++];
    item->first_size = plan->sizes[first];
    item->last_size = plan->sizes[end - 1];
    item->tally.messages = (end - first) * each;
    for (size_t i = first; i < end; i++)
        item->tally.bytes += plan->sizes[i] * each;
    if (plan->overlapped)
        take_latencies(meter, item);
    else
        time_item(meter, item);
}

/* The last item runs until the meter stops. */
uint64_t meter_pass(struct meter *meter, uint64_t count)
{
    const struct plan *plan = meter->plan;
    for (;;) {
        const size_t sizes = (meter->item_count + 1) * plan->sizes_per_item;
        if (sizes >= plan->size_count)
            return UINT64_MAX;
        const uint64_t boundary = plan->warmup + sizes * plan->iterations;
        if (count < boundary)
            return boundary;
        end_item(meter);
    }
}

void meter_stop(struct meter *meter)
{
    const int64_t elapsed = MAX(meter_elapsed(meter), 1);
    struct item lap = {0};
    meter->nanoseconds += elapsed;
    if (!meter->plan->overlapped)
        take_latencies(meter, &lap);
    meter->rounds[meter->round_count++] = (struct round){elapsed, lap.latency_ns, lap.p99_ns};
    if (meter->round_count >= meter->plan->rounds)
        end_item(meter);
}

static void put_figures(const struct plan *plan, const struct item *item, struct record *record)
{
    const double usual = (double)item->usual / NS_PER_S;
    record_put_u64(record, "messages", item->tally.messages);
    record_put_u64(record, "bytes", item->tally.bytes);
    if (item->nanoseconds > 0) {
        record_put_real(record, "seconds", (double)item->nanoseconds / NS_PER_S);
        record_put_real(record, "mb_per_s", (double)item->tally.bytes / 1e6 / usual);
        record_put_u64(record, "messages_per_s", (uint64_t)((double)item->tally.messages / usual));
    }
    if (plan->rounds)
        record_put_real(record, "spread", item->spread);
    if (item->latency_ns > 0) {
        record_put_real(record, "latency_us", item->latency_ns / NS_PER_US);
        record_put_real(record, "p99_us", item->p99_ns / NS_PER_US);
    }
}

static struct record *put_measurement(const struct meter *meter, const struct item *item,
                                      struct record *result)
{
    const struct plan *plan = meter->plan;
    struct record *record = record_put_child(result, "measurements");
    record_put_text(record, "op", plan_op_name(plan));
    record_put_text(record, "mode", constant_name(&traffic_modes, plan->mode));
    if (item->first_size != item->last_size)
        record_put_u64(record, "first_size", item->first_size);
    record_put_u64(record, "size", item->last_size);
    if (plan->rounds)
        record_put_u64(record, "rounds", plan->rounds);
    if (plan->is_again)
        record_put_bool(record, "again", true);
    if (meter->conditions.work_ns)
        record_put_u64(record, "work_ns", (uint64_t)meter->conditions.work_ns);
    if (meter->conditions.to_work_ns)
        record_put_u64(record, "to_work_ns", (uint64_t)meter->conditions.to_work_ns);
    if (meter->conditions.handoff_ns)
        record_put_u64(record, "handoff_ns", (uint64_t)meter->conditions.handoff_ns);
    put_figures(plan, item, record);
    if (item->tally.lost > 0)
        record_put_u64(record, "lost", item->tally.lost);
    return record;
}

static struct item add_up(const struct meter *meter, const struct tally *tally)
{
    struct item whole = {
        .first_size = meter->items[0].first_size,
        .last_size = meter->items[meter->item_count - 1].last_size,
        .tally = *tally,
        .nanoseconds = meter->nanoseconds,
        .usual = meter->plan->overlapped ? meter->nanoseconds : 0,
    };
    for (size_t i = 0; i < meter->item_count; i++) {
        whole.usual += meter->items[i].usual;
        whole.spread = MAX(whole.spread, meter->items[i].spread);
    }
    summarise(&meter->in_all, &whole);
    if (meter->plan->rounds && meter->item_count == 1) {
        whole.latency_ns = meter->items->latency_ns;
        whole.p99_ns = meter->items->p99_ns;
    }
    return whole;
}

void meter_report(const struct meter *meter, const struct tally *tally, struct record *result)
{
    const struct plan *plan = meter->plan;
    const struct item whole = add_up(meter, tally);
    put_figures(plan, &whole, result);
    record_put_u64(result, "dropped_sizes", plan->dropped_count);
    if (plan->is_trial)
        return;

    /* Neither losses nor the messages of a duration are known by size. */
    const bool by_size = tally->lost == 0 && !plan->duration;
    struct record *first = put_measurement(meter, by_size ? meter->items : &whole, result);
    if (plan->dropped_count > 0) {
        record_put_u64(first, "dropped_sizes", plan->dropped_count);
        record_put_u64(first, "dropped_above", plan->size_limit);
    }
    for (size_t i = 1; by_size && i < meter->item_count; i++)
        put_measurement(meter, &meter->items[i], result);
}

/* clang-format off */
#define FIGURES                                                                                    \
    F_INTEGER("messages", "Messages that arrived; in a ping-pong, round trips.", .summed = true),  \
    F_INTEGER("bytes", "The bytes in them, one way.", .summed = true),                             \
    F_INTEGER("lost", "Messages or round trips that an unreliable transport lost.",                \
              .summed = true),                                                                     \
    F_REAL("seconds", "Wall time, without the warm-up.", .unit_ns = NS_PER_S),                     \
    F_REAL("mb_per_s", "Millions of those bytes a second; with rounds, in the median one.",        \
           .summed = true),                                                                        \
    F_INTEGER("messages_per_s", "The same in whole messages.", .summed = true),                    \
    F_REAL("spread", "With rounds: the range of their middle half, as a share of the median."),     \
    F_REAL("latency_us", "The mean of half a round trip; in a stream, from post to completion.",   \
           .unit_ns = NS_PER_US),                                                                  \
    F_REAL("p99_us", "The 99th percentile of the same.", .unit_ns = NS_PER_US)
/* clang-format on */

static const struct field measurement_fields[] = {
    F_TEXT("op", "The operation."),
    F_TEXT("mode", "The mode."),
    F_INTEGER("first_size", "If the item covers several sizes, the first."),
    F_INTEGER("size", "The size, or the last that the item covers."),
    F_INTEGER("rounds", "How many times it was timed, if that was asked for."),
    F_BOOL("again", "It is one more look at an earlier item."),
    F_INTEGER("work_ns", "With rounds: the time that a fixed piece of work took at `from`."),
    F_INTEGER("to_work_ns", "The same at `to`."),
    F_INTEGER("handoff_ns", "With rounds, on one host: a cache line's time between the two peers."),
    FIGURES,
    F_INTEGER("dropped_sizes", "In a sweep's first item, how many sizes were too long to run."),
    F_INTEGER("dropped_above", "The transport's limit, which they were above."),
    {0},
};

const struct field traffic_results[] = {
    FIGURES,
    F_INTEGER("max_outstanding", "The most operations that one initiator had in flight."),
    F_INTEGER("threads", "How many of an initiator's threads posted."),
    F_INTEGER("refused", "Operations that found the queue full, and had to wait.", .summed = true),
    F_INTEGER("dropped_sizes", "Sizes that were left out, being above the transport's limit."),
    F_RECORD("measurements", measurement_fields, "The figures by size.", .list = true),
    {0},
};
