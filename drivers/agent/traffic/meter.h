/* One link's timings, in all and by size, and the step's results. The first end keeps it. */
#ifndef RDMASPEC_AGENT_TRAFFIC_METER_H
#define RDMASPEC_AGENT_TRAFFIC_METER_H

#include "drivers/agent/traffic/plan.h"

/* What reached the end that takes the data, without the warm-up. */
struct tally {
    uint64_t messages;
    uint64_t bytes;
    uint64_t lost;
};

/* What the machine was like. 0 is not known. */
struct conditions {
    int64_t work_ns;    /* at the first end */
    int64_t to_work_ns; /* at the other */
    int64_t handoff_ns;
};

struct meter;

/* It lasts until the step ends. */
struct meter *meter_new(struct call *call, const struct plan *plan);
void meter_set_conditions(struct meter *meter, struct conditions conditions);
/* Around a lap that counts. */
void meter_start(struct meter *meter);
void meter_stop(struct meter *meter);
/* Of the lap that is running. */
int64_t meter_elapsed(const struct meter *meter);
void meter_add_latency(struct meter *meter, int64_t nanoseconds);
/* Where sizes overlap: says that `count` messages are over. Gives the count at which to say so
 * again. */
uint64_t meter_pass(struct meter *meter, uint64_t count);
void meter_report(const struct meter *meter, const struct tally *tally, struct record *result);

#endif
