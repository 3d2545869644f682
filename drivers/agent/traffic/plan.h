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
    uint64_t warmup;
    uint64_t total;
    size_t window;
    int64_t within;
    int64_t lost_after;
    bool window_given;
    bool answered; /* a ping-pong, unless of reads, which are round trips by themselves */
    bool crowded;  /* a ping-pong of sends, in which several ends share a receive queue */
    bool verify;
    bool inject;
};

bool plan_read(struct call *call, struct plan *plan);
/* Leaves out the sizes above the limit, which `smallest` must not be. */
void plan_limit_sizes(struct plan *plan, size_t limit);

static inline size_t plan_size(const struct plan *plan, uint64_t number)
{
    if (plan->size_count == 1 || number < plan->warmup)
        return plan->sizes[0];
    return plan->sizes[(number - plan->warmup) / plan->iterations];
}

#endif
