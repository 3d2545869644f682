#include "drivers/sdk/wait.h"

#include "drivers/agent/calls/channel.h"
#include "drivers/agent/calls/state.h"
#include "drivers/agent/library/lock.h"
#include "drivers/agent/worker/loop.h"
#include "drivers/agent/worker/session.h"
#include "drivers/agent/worker/threads.h"
#include "drivers/sdk/library.h"

#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

/* A polling wait makes the system call for the descriptors no more often than this. */
static const int64_t LOOK_INTERVAL = 100 * NS_PER_US;
static const int64_t SPIN_BEFORE_NAPS = 10 * NS_PER_MS;
static const int64_t NAP = 250 * NS_PER_US;

/* Of a stall during a sleep, only what lasts beyond the sleep can be seen. */
static const int64_t LONGEST_SLEEP = 20 * NS_PER_MS;
/* A wait for less is a nap or a single look, and is not made longer. */
static const int64_t SHORTEST_WAIT = NS_PER_MS;

/* Each poll sends two events, so a wait that spun would bury the engine. */
static const int64_t TRACED_NAP = 200 * NS_PER_US;

struct watcher {
    int fd;
    void (*ready)(void *context);
    void *context;
};

/* Only the first thread serves them. */
static struct {
    struct watcher *all;
    size_t count;
    unsigned int changes;
} watchers;

static _Thread_local struct {
    int64_t next_look;
    int64_t last_seen; /* when the thread is last known to have run */
} loop;

void wait_watch(int fd, void (*ready)(void *context), void *context)
{
    watchers.all = xrealloc(watchers.all, watchers.count + 1, sizeof(*watchers.all));
    watchers.all[watchers.count++] = (struct watcher){fd, ready, context};
    watchers.changes++;
}

void wait_unwatch(int fd)
{
    for (size_t i = 0; i < watchers.count; i++) {
        if (watchers.all[i].fd == fd) {
            watchers.all[i] = watchers.all[--watchers.count];
            watchers.changes++;
            return;
        }
    }
}

static void serve_watchers(const struct pollfd *fds, size_t count)
{
    /* Backwards, since a watcher may remove itself. */
    for (size_t i = count; i-- > 0;) {
        if (!fds[i].revents)
            continue;
        watchers.all[i].ready(watchers.all[i].context);
        threads_wake();
    }
}

/* Waits for any descriptor, for at most that long, and serves the agent's own. */
static bool look(const struct pause *pauses, size_t pause_count, int64_t duration)
{
    const struct timespec timeout = {duration / NS_PER_S, duration % NS_PER_S};
    const size_t watched = channel_is_first_thread() ? watchers.count : 0;
    const unsigned int changes = watchers.changes;
    struct pollfd *fds = xcalloc(watched + 1 + pause_count, sizeof(*fds));
    size_t count = 0;

    for (size_t i = 0; i < watched; i++)
        fds[count++] = (struct pollfd){.fd = watchers.all[i].fd, .events = POLLIN};
    fds[count++] = (struct pollfd){.fd = channel_fd(), .events = POLLIN};
    for (size_t i = 0; i < pause_count; i++)
        fds[count++] = (struct pollfd){.fd = pauses[i].fd, .events = POLLIN};
    lock_release();
    const bool any = (duration == WAIT_FOREVER ? clock_poll_eagerly(fds, count, WAIT_FOREVER)
                                               : ppoll(fds, count, &timeout, NULL)) > 0;

    lock_acquire();
    if (any && fds[watched].revents)
        channel_read();
    if (any && changes == watchers.changes)
        serve_watchers(fds, watched);
    free(fds);
    return any;
}

static void yield(const struct pause *pauses, size_t count)
{
    if (library_has_listener) {
        look(pauses, count, TRACED_NAP);
        return;
    }
    lock_release();
    sched_yield();
    lock_acquire();
}

void loop_begin_request(void)
{
    loop.last_seen = clock_now();
}

bool loop_between_steps(void)
{
    session_progress();
    look(NULL, 0, 0);
    json_object_put(channel_take_answer());
    loop_begin_request();
    return !channel_cancelled();
}

void loop_idle(void)
{
    const bool busy = session_progress();

    /* Other threads need the processor, and may add watchers or work for `progress`. */
    if (threads_are_busy())
        look(NULL, 0, busy ? NAP : NS_PER_MS);
    else if (!look(NULL, 0, busy ? 0 : WAIT_FOREVER))
        yield(NULL, 0);
}

json_object *loop_ask_engine(json_object *note)
{
    json_object *question = json_object_new_object(), *answer;

    json_object_object_add(question, "note", note);
    channel_send(question);
    while (!(answer = channel_take_answer()) && !channel_closed())
        loop_idle();
    return answer;
}

void loop_turn(const struct pause *pauses, size_t count)
{
    const bool busy = session_progress();
    const int64_t now = clock_now();
    int64_t until = WAIT_FOREVER;

    loop.last_seen = now;
    for (size_t i = 0; i < count; i++)
        until = pauses[i].until < until ? pauses[i].until : until;
    if (ends_collect_notes() || channel_cancelled())
        return;
    const int64_t sleep = !busy && until > now ? until - now : 0;

    if (until || now >= loop.next_look) {
        loop.next_look = now + LOOK_INTERVAL;
        if (look(pauses, count, sleep) || sleep) {
            loop.last_seen = clock_now();
            ends_collect_notes();
            return;
        }
    }
    yield(pauses, count);
}

/* A cancel ends only the next turn, so that the caller still sees what came before it. */
static bool give_way(struct call *call, struct pause pause)
{
    if (!ends_give_way(call, pause))
        loop_turn(&pause, 1);
    call->cancel_is_due = channel_cancelled();
    return true;
}

static void begin_wait(struct wait *wait, int64_t deadline, int64_t now)
{
    *wait = (struct wait){deadline, now, deadline, .stalls.due = loop.last_seen,
                          .is_brief = deadline - loop.last_seen < SHORTEST_WAIT};
}

/* The time for which the worker did not run is given back, and the last turn begins after that. */
static bool has_another_turn(struct call *call, int64_t deadline, int64_t now)
{
    struct wait *wait = &call->wait;

    if (deadline != wait->deadline)
        begin_wait(wait, deadline, now);
    const int64_t lost = stall_meter_turn(&wait->stalls, now);

    if (wait->is_brief || wait->had_last)
        return now < wait->end;
    if (wait->end < WAIT_FOREVER - lost)
        wait->end += lost;
    if (now >= wait->end)
        wait->end += ends_held_up(call);
    wait->had_last = now >= wait->end;
    return true;
}

static bool sleep_until(struct call *call, int fd, int64_t until)
{
    call->wait.stalls.due = MAX(call->wait.stalls.due, until);
    return give_way(call, (struct pause){.until = until, .fd = fd});
}

bool wait_turn(struct call *call, int64_t deadline)
{
    if (call->cancel_is_due)
        return call_cancel(call);
    if (deadline == WAIT_FOREVER)
        return sleep_until(call, -1, 0);
    const int64_t now = clock_now();

    return has_another_turn(call, deadline, now) &&
           sleep_until(call, -1, now - call->wait.start > SPIN_BEFORE_NAPS ? now + NAP : 0);
}

static bool wait_in_naps(struct call *call, int fd, int64_t deadline, int64_t nap)
{
    const int64_t now = clock_now();

    return has_another_turn(call, deadline, now) &&
           sleep_until(call, fd, MIN(call->wait.end, now + MIN(nap, LONGEST_SLEEP)));
}

bool wait_readable(struct call *call, int fd, int64_t deadline)
{
    if (call->cancel_is_due)
        return call_cancel(call);
    if (deadline == WAIT_FOREVER)
        return give_way(call, (struct pause){.until = deadline, .fd = fd});
    return wait_in_naps(call, fd, deadline, LONGEST_SLEEP);
}

bool wait_nap(struct call *call, int64_t nap, int64_t deadline)
{
    return call->cancel_is_due ? call_cancel(call) : wait_in_naps(call, -1, deadline, nap);
}

bool wait_asleep(struct call *call, int64_t deadline)
{
    return wait_readable(call, -1, deadline);
}

bool wait_cancelled(const struct call *call)
{
    return call->cancelled;
}
