#include "drivers/agent/traffic/machine/handoff.h"

#include "engine/base/clock.h"

#include <sched.h>

/* Ends that begin on one processor are moved apart within a few ticks. */
static const int64_t PATIENCE = 20 * NS_PER_MS;
static const uint64_t OVER = UINT64_MAX;

enum {
    TRIPS_PER_BATCH = 16,
    BATCHES = 16, /* in which neither end had to wait for a processor */
    SPINS_PER_YIELD = 4096,
};

struct waiter {
    struct board *board;
    int64_t deadline;
    bool has_yielded;
};

/* False once the time is up, or the other end has left. */
static bool await(struct waiter *waiter, uint64_t count)
{
    uint64_t seen;
    for (unsigned int spins = 1; (seen = board_read(waiter->board, BOARD_HANDOFF)) < count;
         spins++) {
        if (spins % SPINS_PER_YIELD != 0)
            continue;
        if (clock_now() >= waiter->deadline)
            return false;
        waiter->has_yielded = true;
        sched_yield();
    }
    return seen != OVER;
}

static bool run_batch(struct waiter *waiter, uint64_t *count)
{
    waiter->has_yielded = false;
    for (int trip = 0; trip < TRIPS_PER_BATCH; trip++, *count += 2) {
        board_write(waiter->board, BOARD_HANDOFF, *count + 1);
        if (!await(waiter, *count + 2))
            return false;
    }
    return true;
}

int64_t handoff_time(struct board *board)
{
    struct waiter waiter = {board, clock_now() + PATIENCE, false};
    int64_t least = 0;
    uint64_t count = 0;
    for (int batches = 0; batches < BATCHES; batches += !waiter.has_yielded) {
        const int64_t began = clock_now();
        if (began >= waiter.deadline || !run_batch(&waiter, &count))
            break;
        const int64_t each = (clock_now() - began) / TRIPS_PER_BATCH / 2;
        least = least && least < each ? least : each;
    }
    board_write(board, BOARD_HANDOFF, OVER);
    return least;
}

void handoff_answer(struct board *board)
{
    struct waiter waiter = {board, clock_now() + PATIENCE, false};
    for (uint64_t count = 1; await(&waiter, count); count += 2)
        board_write(board, BOARD_HANDOFF, count + 1);
}
