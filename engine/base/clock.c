#include "engine/base/clock.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/param.h>
#include <time.h>

#define SHORTEST_STALL (10 * NS_PER_MS)
#define QUICK_WAIT NS_PER_MS
#define EAGER_SPIN (100 * NS_PER_US)

/* On a busy host a yield can cost a whole time slice, so spinning must be earned anew after one. */
enum {
    QUICK_WAITS_BEFORE_SPINNING = 100
};

/* The ticker lets the clock run only a little past its own next tick. */
static struct {
    _Atomic int64_t tick;
    _Atomic int64_t ceiling;
    _Atomic int64_t stalled;
} ticker = {.ceiling = INT64_MAX};

int64_t clock_elapsed(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* It reads in the opposite order to the ticker's writes, so that no stall slips in between. */
int64_t clock_now(void)
{
    const int64_t ceiling = atomic_load(&ticker.ceiling);
    const int64_t stalled = atomic_load(&ticker.stalled);
    const int64_t now = clock_elapsed() - stalled;

    return MIN(now, ceiling);
}

int64_t clock_stalled(void)
{
    const int64_t ceiling = atomic_load(&ticker.ceiling);
    const int64_t stalled = atomic_load(&ticker.stalled);
    const int64_t beyond = clock_elapsed() - ceiling;

    return MAX(stalled, beyond);
}

static void raise_ceiling(int64_t tick)
{
    atomic_store(&ticker.stalled, clock_stalled());
    atomic_store(&ticker.ceiling, clock_now() + tick * 5 / 2);
}

static void *keep_ticking(void *unused)
{
    for (const int64_t tick = atomic_load(&ticker.tick);;) {
        raise_ceiling(tick);
        nanosleep(&(struct timespec){tick / NS_PER_S, tick % NS_PER_S}, NULL);
    }
    return unused;
}

/* A forked child has no ticker. */
static void run_freely(void)
{
    atomic_store(&ticker.ceiling, INT64_MAX);
}

void clock_discount_stalls(int64_t tick)
{
    int64_t none = 0;
    sigset_t all, before;
    pthread_t thread;

    if (!atomic_compare_exchange_strong(&ticker.tick, &none, tick))
        return;
    pthread_atfork(NULL, NULL, run_freely);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, keep_ticking, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int clock_poll(struct pollfd *fds, nfds_t count, int64_t deadline)
{
    for (;;) {
        const int64_t left = deadline - clock_now();
        const int ready = poll(fds, count, left <= 0 ? 0 : (int)MIN(left / NS_PER_MS + 1, INT_MAX));

        if (ready > 0 || (ready < 0 ? errno != EINTR : clock_now() >= deadline))
            return ready;
    }
}

int clock_poll_eagerly(struct pollfd *fds, nfds_t count, int64_t deadline)
{
    static _Thread_local unsigned int quick_waits;
    const int64_t start = clock_elapsed();
    const bool spins = quick_waits == QUICK_WAITS_BEFORE_SPINNING;
    int ready = 0;

    if (deadline <= clock_now())
        return clock_poll(fds, count, deadline);
    while (spins && ready <= 0 && clock_elapsed() - start < EAGER_SPIN) {
        sched_yield();
        ready = poll(fds, count, 0);
    }
    if (ready <= 0)
        ready = clock_poll(fds, count, deadline);
    quick_waits = clock_elapsed() - start < QUICK_WAIT ? quick_waits + !spins : 0;
    return ready;
}

int64_t stall_meter_turn(struct stall_meter *meter, int64_t now)
{
    const int64_t lateness = MAX(now - meter->due, 0), lost = lateness - meter->lateness;

    *meter = (struct stall_meter){now, lateness};
    return lost >= SHORTEST_STALL ? lost : 0;
}
