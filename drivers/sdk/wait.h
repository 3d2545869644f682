/*
 * The one way to wait, since no operation may block:
 *
 *     const int64_t deadline = clock_now() + record_time(args, "within");
 *     while (!ready() && wait_turn(call, deadline))
 *         continue;
 */
#ifndef RDMASPEC_SDK_WAIT_H
#define RDMASPEC_SDK_WAIT_H

#include "drivers/sdk/base.h"
#include "drivers/sdk/table.h"

/* The engine holds the case's deadline, and cancels the step when it passes. */
#define WAIT_FOREVER INT64_MAX

/*
 * Drives the library's progress, watches the control channel, lets this agent's other ends run
 * and yields the processor. False if the step is cancelled, or if the deadline had passed before
 * the previous turn, so the caller has looked since. Give each turn the same deadline: it is put
 * off by the time for which the worker does not run. Where the driver needs no progress, a wait
 * begins to nap after 10 ms; one with WAIT_FOREVER never does.
 */
bool wait_turn(struct call *call, int64_t deadline);

/* The same for a caller that waits on a descriptor, so that the agent may sleep meanwhile. */
bool wait_readable(struct call *call, int fd, int64_t deadline);

/* The same for a caller that waits only for time to pass, or for a watcher. */
bool wait_asleep(struct call *call, int64_t deadline);

/* The same for a caller that wants to look again after `nap`. */
bool wait_nap(struct call *call, int64_t nap, int64_t deadline);

/* Has `ready` called, in every wait and between steps, whenever the descriptor is readable. */
void wait_watch(int fd, void (*ready)(void *context), void *context);
void wait_unwatch(int fd);

/* Whether a wait has ended for that reason. What the step reports after that is ignored. */
bool wait_cancelled(const struct call *call);

#endif
