/* A case's turn on each of its hosts, which is what lets a `serial` one run alone. */
#include "engine/run/crew.h"

#include "engine/base/clock.h"
#include "engine/run/interrupt.h"

#include <stdatomic.h>
#include <string.h>

#define RETRY_INTERVAL (2 * NS_PER_MS)

static bool is_distant(const struct crew *crew, size_t peer)
{
    return crew->members[peer].agent->site->launcher != NULL;
}

static const char *lock_of(const struct crew *crew, size_t peer)
{
    const char *lock = json_text_at(atomic_load(&crew->members[peer].agent->site->host), "lock");

    return lock ? lock : "";
}

/*
 * The member with the next lock after `previous`, or crew->count. All runs take their locks in this
 * order, so none waits in a circle; and peers that share a lock, as namespaces do, take it once.
 */
static size_t next_holder(const struct crew *crew, const char *previous)
{
    size_t best = crew->count;

    for (size_t peer = 0; peer < crew->count; peer++) {
        if (previous && strcmp(lock_of(crew, peer), previous) <= 0)
            continue;
        const int order =
            best < crew->count ? strcmp(lock_of(crew, peer), lock_of(crew, best)) : -1;

        if (order < 0 || (order == 0 && !is_distant(crew, peer)))
            best = peer;
    }
    return best;
}

static enum turn try_turn(struct crew *crew, size_t peer, bool serial)
{
    if (!is_distant(crew, peer))
        return turns_try(&crew->lane->turns, serial);
    json_object *request = wire_request("agent", "enter");

    json_object_object_add(request, "serial", json_object_new_boolean(serial));
    json_object *reply = crew_ask_supervisor(crew, peer, request, "turn");
    const char *word = reply ? json_object_get_string(json_object_object_get(reply, "turn")) : "";
    const enum turn turn = strcmp(word, "taken") == 0  ? TURN_TAKEN
                           : strcmp(word, "busy") == 0 ? TURN_BUSY
                                                       : TURN_IMPOSSIBLE;

    json_object_put(reply);
    return turn;
}

/* A blocking flock could not be interrupted from another thread. */
static bool await_turn(struct crew *crew, size_t peer, bool serial)
{
    struct pollfd fds[INTERRUPT_POLL_FDS];
    enum turn turn;

    crew->members[peer].has_turn = true;
    while ((turn = try_turn(crew, peer, serial)) == TURN_BUSY && !interrupt_signal())
        interrupt_poll(fds, 0, clock_now() + RETRY_INTERVAL);
    if (turn == TURN_TAKEN)
        return true;
    crew->step_peer = peer;
    if (interrupt_signal())
        crew_fail(crew, BLAME_OTHER, "interrupted");
    else if (!crew->outcome->failure_count)
        crew_fail(crew, BLAME_OTHER,
                  "cannot open the locks that 'serial' needs; set RDMASPEC_LOCK to a path in a "
                  "writable folder");
    return false;
}

bool crew_take_turn(struct crew *crew, bool serial)
{
    bool any_distant = false;

    for (size_t peer = 0; peer < crew->count; peer++)
        any_distant |= is_distant(crew, peer);
    if (any_distant && !crew_connect(crew))
        return false;
    for (size_t peer = next_holder(crew, NULL); peer < crew->count;
         peer = next_holder(crew, lock_of(crew, peer)))
        if (!await_turn(crew, peer, serial))
            return false;
    return true;
}

void crew_end_turn(struct crew *crew, bool serial)
{
    for (size_t peer = 0; peer < crew->count; peer++) {
        if (!crew->members[peer].has_turn)
            continue;
        if (is_distant(crew, peer))
            link_send(&crew->members[peer].agent->link, wire_request("agent", "leave"));
        else
            turns_leave(&crew->lane->turns, serial);
    }
}
