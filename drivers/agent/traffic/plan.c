#include "drivers/agent/traffic/plan.h"

#include <sys/param.h>

enum {
    DEFAULT_WINDOW = 64,
    ITEMS_OF_LONG_SWEEP = 8,
};

#define MAX_MESSAGES (UINT64_C(1) << NUMBER_BITS)
#define MAX_SIZE (UINT64_C(1) << 40)

const struct constant_set traffic_ops = {
    "traffic_op",
    (const struct constant[]){CONSTANT(TRAFFIC_, SEND),
                              CONSTANT(TRAFFIC_, WRITE),
                              CONSTANT(TRAFFIC_, WRITEDATA),
                              CONSTANT(TRAFFIC_, READ),
                              CONSTANT(TRAFFIC_, TSEND),
                              {0}},
};

const struct constant_set traffic_modes = {
    "traffic_mode",
    (const struct constant[]){CONSTANT(TRAFFIC_, STREAM), CONSTANT(TRAFFIC_, PINGPONG), {0}},
};

static bool read_sizes(struct call *call, struct plan *plan)
{
    const struct record *args = call_args(call);
    plan->size_count = record_count(args, "size");
    if (plan->size_count == 0)
        return call_misuse(call, "size has no values");
    size_t *sizes = call_alloc(call, plan->size_count, sizeof(*sizes));
    plan->sizes = sizes;
    for (size_t i = 0; i < plan->size_count; i++) {
        const uint64_t size = record_u64_at(args, "size", i);
        if (size > MAX_SIZE)
            return call_misuse(call, "size must be from 0 to 1024GiB");
        if (size == 0 && plan->answered && plan->op == TRAFFIC_WRITE)
            return call_misuse(call, "a write of 0 bytes cannot be seen, so it has no ping-pong");
        sizes[i] = size;
        plan->smallest = i == 0 ? size : MIN(plan->smallest, size);
        plan->largest = MAX(plan->largest, size);
    }
    return true;
}

static bool read_timing(struct call *call, struct plan *plan)
{
    const struct record *args = call_args(call);
    /* It is no wait, so --timeout-scale leaves it alone. */
    plan->duration = (int64_t)MIN(record_real(args, "duration"), (double)(INT64_MAX / 2));
    plan->open_ended = plan->duration > 0;
    plan->rounds = record_u64(args, "rounds");
    if (record_has(args, "duration") && !plan->open_ended)
        return call_misuse(call, "duration must be more than 0");
    if (record_has(args, "rounds") && (plan->rounds < 1 || plan->rounds > MAX_ROUNDS))
        return call_misuse(call, "rounds must be from 1 to %d", MAX_ROUNDS);
    if (plan->rounds && plan->duration)
        return call_misuse(call, "give duration or rounds, not both");
    return !plan->rounds || plan->size_count <= MAX_ITEMS ||
           call_misuse(call, "rounds can time at most %d sizes", MAX_ITEMS);
}

static void divide(struct plan *plan)
{
    /* A target takes an empty write for arrived, so it would run ahead without end. */
    if (plan->duration && plan->op == TRAFFIC_WRITE && plan->largest == 0)
        plan->verify = false;
    plan->total = plan->duration ? MAX_MESSAGES : plan->warmup + plan->per_size * plan->size_count;
    plan->sizes_per_item = plan->duration ? plan->size_count
                           : plan->size_count <= MAX_ITEMS
                               ? 1
                               : howmany(plan->size_count, ITEMS_OF_LONG_SWEEP);
    plan->overlapped = plan->window_given && !plan->rounds &&
                       plan->sizes_per_item < plan->size_count &&
                       plan->window > plan->sizes_per_item * plan->iterations;
}

static bool read_counts(struct call *call, struct plan *plan)
{
    const struct record *args = call_args(call);
    plan->iterations = record_u64(args, "iterations");
    plan->warmup = record_u64(args, "warmup");
    if (plan->iterations == 0)
        return call_misuse(call, "iterations must be at least 1");
    if (plan->warmup >= MAX_MESSAGES ||
        plan->iterations > (MAX_MESSAGES - plan->warmup) / plan->size_count / (plan->rounds + 1))
        return call_misuse(call, "iterations and warmup must make from 1 to 2^%d messages",
                           NUMBER_BITS);
    plan->per_size = plan->iterations * (plan->rounds + 1);

    const uint64_t window = record_u64_or(args, "window", DEFAULT_WINDOW);
    if ((int64_t)window <= 0)
        return call_misuse(call, "window must be at least 1");
    plan->window_given = record_has(args, "window");
    plan->window = plan->mode == TRAFFIC_PINGPONG ? 1 : MIN(window, MAX_AHEAD);
    divide(plan);
    return true;
}

static bool read_memory(struct call *call, struct plan *plan)
{
    const struct record *args = call_args(call);
    const size_t count = record_count(args, "memory");
    if (count > 2)
        return call_misuse(call, "memory is one kind, or [FROM, TO]");
    if (count > 0)
        plan->memory = record_u64_at(args, "memory", count == 2 ? end_side(call) : 0);
    return true;
}

bool plan_read(struct call *call, struct plan *plan)
{
    const struct record *args = call_args(call);
    const uint64_t op = record_u64(args, "op");
    const uint64_t mode = record_u64(args, "mode");
    if (op > TRAFFIC_TSEND || mode > TRAFFIC_PINGPONG)
        return call_misuse(call, "op and mode must be given by name");
    if (end_link_count(call) > MAX_LINKS)
        return call_misuse(call, "at most %d pairs of ends can run at once", MAX_LINKS);
    const uint64_t threads = record_u64(args, "threads");
    if (threads < 1 || threads > MAX_THREADS)
        return call_misuse(call, "threads must be from 1 to %d", MAX_THREADS);
    *plan = (struct plan){
        .threads = threads,
        .op = op == TRAFFIC_TSEND ? TRAFFIC_SEND : op,
        .tagged = op == TRAFFIC_TSEND,
        .mode = mode,
        .memory = MEMORY_HOST,
        .within = record_time(args, "within"),
        .lost_after = record_time(args, "lost_after"),
        .answered = mode == TRAFFIC_PINGPONG && op != TRAFFIC_READ,
        .inject = record_bool(args, "inject"),
        .is_again = record_bool(args, "again"),
        .is_trial = record_bool(args, "trial"),
    };
    /* Only its bytes tell that a plain write has come, and so that it is time to answer. */
    plan->verify = record_bool(args, "verify") || (plan->answered && op == TRAFFIC_WRITE);
    return read_sizes(call, plan) && read_timing(call, plan) && read_counts(call, plan) &&
           read_memory(call, plan);
}

void plan_limit_sizes(struct plan *plan, size_t limit)
{
    size_t kept = 0;
    plan->largest = 0;
    for (size_t i = 0; i < plan->size_count; i++) {
        if (plan->sizes[i] > limit)
            continue;
        plan->largest = MAX(plan->largest, plan->sizes[i]);
        plan->sizes[kept++] = plan->sizes[i];
    }
    plan->dropped_count = plan->size_count - kept;
    plan->size_limit = limit;
    plan->size_count = kept;
    divide(plan);
}

uint64_t plan_lap_end(const struct plan *plan, uint64_t start)
{
    if (start < plan->warmup)
        return plan->warmup;
    if (plan->duration || plan->overlapped)
        return plan->total;
    return MIN(start + plan->sizes_per_item * plan->iterations, plan->total);
}
