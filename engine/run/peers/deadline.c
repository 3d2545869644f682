#include "engine/run/peers/deadline.h"

#include "engine/base/clock.h"
#include "engine/base/interrupt.h"

#include <stdlib.h>

void deadline_set(struct peers *peers, int64_t nanoseconds)
{
    peers->allowed = nanoseconds;
    peers->deadline = clock_now() + nanoseconds;
    peers->short_deadline = (struct short_deadline){0};
}

void deadline_shorten(struct peers *peers, int64_t nanoseconds,
                      bool (*expects)(void *context, const char *failure), void *context)
{
    const struct short_deadline short_deadline = {expects, context, peers->deadline, peers->allowed,
                                                  false};

    if (nanoseconds >= peers->deadline - clock_now())
        return;
    deadline_set(peers, nanoseconds);
    peers->short_deadline = short_deadline;
}

void deadline_restore(struct peers *peers)
{
    if (!peers->short_deadline.expects)
        return;
    peers->deadline = peers->short_deadline.deadline;
    peers->allowed = peers->short_deadline.allowed;
    peers->short_deadline = (struct short_deadline){0};
}

static const char *lateness(const struct peers *peers)
{
    struct arena *arena = &peers->outcome->arena;
    const struct value allowed = {.kind = VALUE_TIME,
                                  .integer = peers->allowed / NS_PER_US * NS_PER_US};

    return arena_printf(arena, "timed out after %s", value_text(arena, &allowed));
}

/* On a slow machine, the short deadline of a known hang must not fail another step. */
static bool restore_if_unexpected(struct peers *peers)
{
    if (!peers->short_deadline.expects)
        return false;
    char *failure = peers_failure_text(peers, lateness(peers));

    peers->short_deadline.met =
        peers->short_deadline.expects(peers->short_deadline.context, failure);
    free(failure);
    if (!peers->short_deadline.met)
        deadline_restore(peers);
    return clock_now() < peers->deadline;
}

bool deadline_holds(struct peers *peers)
{
    if (interrupt_signal()) {
        peers_fail(peers, BLAME_OTHER, "interrupted");
        return false;
    }
    if (clock_now() < peers->deadline)
        return true;
    for (size_t peer = 0; peer < peers->count && !peers->states[peers->step_peer].awaited; peer++)
        if (peers->states[peer].awaited)
            peers->step_peer = peer;
    if (restore_if_unexpected(peers))
        return true;
    peers_fail(peers, BLAME_TARGET, "%s", lateness(peers));
    peers->troubled = true;
    return false;
}
