/* A step's arguments. Messages are numbered from 0 through the warm-up and all the sizes. */
#ifndef RDMASPEC_AGENT_TRAFFIC_PLAN_H
#define RDMASPEC_AGENT_TRAFFIC_PLAN_H

#include "drivers/sdk/transport.h"

enum traffic_mode {
    TRAFFIC_STREAM,
    TRAFFIC_PINGPONG,
};

enum {
    NUMBER_BITS = 36, /* of a message's number */
    END_BITS = 12,    /* above those, of its sender's: twice the link's, plus the side */
    MAX_AHEAD = 4096, /* messages between the oldest that is unsettled and the newest */
    MAX_LINKS = 2048,
    MAX_ITEMS = 64, /* of the measurements */
    MAX_ROUNDS = 255,
    MAX_THREADS = 255,
    PINGPONG_SLOTS = 4,
};

struct plan {
    enum traffic_op op;
    enum traffic_mode mode;
    enum memory_kind memory; /* this end's */
    size_t *sizes;
    size_t size_count;
    size_t smallest;
    size_t largest;
    size_t dropped_count; /* sizes that were asked for, and are above `size_limit` */
    size_t size_limit;
    uint64_t iterations;
    uint64_t rounds;       /* that count; 0 if none were asked for */
    uint64_t per_size;     /* the messages of all rounds */
    size_t sizes_per_item; /* a long sweep is measured in runs of neighbours */
    uint64_t warmup;
    uint64_t total;
    int64_t duration; /* or 0 */
    size_t window;
    unsigned int threads;
    int64_t within;
    int64_t lost_after;
    bool window_given;
    bool open_ended; /* it has a duration, and `total` is not settled yet */
    bool overlapped; /* the window is meant to hold several sizes, so none has a time of its own */
    bool tagged;
    bool answered; /* a ping-pong, unless of reads, which are round trips by themselves */
    bool crowded;  /* a ping-pong of sends, in which several ends share a receive queue */
    bool verify;
    bool inject;
    bool is_trial; /* its figures are for the spec alone */
    bool is_again;
};

bool plan_read(struct call *call, struct plan *plan);
/* Leaves out the sizes above the limit, which `smallest` must not be. */
void plan_limit_sizes(struct plan *plan, size_t limit);
/* Where the lap that begins at `start` ends; `total` once that is reached. */
uint64_t plan_lap_end(const struct plan *plan, uint64_t start);

static inline const char *plan_op_name(const struct plan *plan)
{
    return constant_name(&traffic_ops, plan->tagged ? TRAFFIC_TSEND : plan->op);
}

static inline size_t plan_size(const struct plan *plan, uint64_t number)
{
    if (plan->size_count == 1 || number < plan->warmup)
        return plan->sizes[0];
    const uint64_t index = (number - plan->warmup) / plan->per_size;
    return plan->sizes[plan->duration ? index % plan->size_count : index];
}

/* Whether the message is of no warm-up. */
static inline bool plan_counts(const struct plan *plan, uint64_t number)
{
    return number >= plan->warmup &&
           (!plan->rounds || (number - plan->warmup) % plan->per_size >= plan->iterations);
}

#endif
