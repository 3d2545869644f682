/* Monotonic time in nanoseconds, and how to keep a stall from using up a deadline. */
#ifndef RDMASPEC_BASE_CLOCK_H
#define RDMASPEC_BASE_CLOCK_H

#include <poll.h>
#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* The time of deadlines. It is that of clock_elapsed, less clock_stalled. */
int64_t clock_now(void);
int64_t clock_elapsed(void);

/*
 * From now on, clock_now stands still while this process does not run, be it stopped, starved or on
 * a machine that is paused. A stall still costs up to two and a half ticks. This starts a thread,
 * once, so it is not for a worker.
 */
void clock_discount_stalls(int64_t tick);
int64_t clock_stalled(void);

/* poll(2) until a descriptor is ready or the deadline has passed. It looks at least once. */
int clock_poll(struct pollfd *fds, nfds_t count, int64_t deadline);
/*
 * The same for requests and replies. While they come in quick succession it spins for a moment
 * first, since waking an idle processor costs more than a step, above all in a virtual machine.
 */
int clock_poll_eagerly(struct pollfd *fds, nfds_t count, int64_t deadline);

/* Finds stalls without a thread, from how late the turns of a loop are. */
struct stall_meter {
    int64_t due;      /* when the next turn is expected; the loop adds the time that it sleeps */
    int64_t lateness; /* of the last turn */
};

/* Gives the time that was lost before this turn. Turns that are all slow lose none. */
int64_t stall_meter_turn(struct stall_meter *meter, int64_t now);

#endif
