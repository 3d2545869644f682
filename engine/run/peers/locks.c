#include "engine/run/peers/locks.h"

#include "engine/base/clock.h"
#include "engine/base/interrupt.h"
#include "engine/run/peers/lifecycle.h"
#include "engine/run/peers/messages.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define RETRY_INTERVAL (2 * NS_PER_MS)
#define FIRST_NOTICE (2 * NS_PER_S)
#define NOTICE_INTERVAL (30 * NS_PER_S)

static bool is_distant(const struct peers *peers, size_t peer)
{
    return host_is_distant(peers->states[peer].agent->host);
}

static const char *lock_of(const struct peers *peers, size_t peer)
{
    const char *lock =
        json_text_at(atomic_load(&peers->states[peer].agent->host->description), "lock");

    return lock ? lock : "";
}

/*
 * The peer with the next lock after `previous`, or peers->count. All runs take their locks in this
 * order, so none waits in a circle; and peers that share a lock, as namespaces do, take it once.
 */
static size_t next_holder(const struct peers *peers, const char *previous)
{
    size_t best = peers->count;

    for (size_t peer = 0; peer < peers->count; peer++) {
        if (previous && strcmp(lock_of(peers, peer), previous) <= 0)
            continue;
        const int order =
            best < peers->count ? strcmp(lock_of(peers, peer), lock_of(peers, best)) : -1;

        if (order < 0 || (order == 0 && !is_distant(peers, peer)))
            best = peer;
    }
    return best;
}

static struct lock_user user_of(struct peers *peers)
{
    struct utsname system = {0};

    uname(&system);
    return (struct lock_user){
        arena_printf(&peers->outcome->arena, "pid %d on %s", getpid(), system.nodename),
        peers->outcome->test_case.name};
}

static enum lock_result try_lock(struct peers *peers, size_t peer, bool serial,
                                 struct lock_user user)
{
    if (!is_distant(peers, peer))
        return serial_lock_try(&peers->job_slot->serial_lock, serial, user);
    json_object *request = protocol_request("agent", "enter");

    json_object_object_add(request, "serial", json_object_new_boolean(serial));
    json_set_text(request, "run", user.run);
    json_set_text(request, "case", user.test_case);
    json_object *reply = peer_ask_supervisor(peers, peer, request, "turn", SUPERVISOR_TIMEOUT);
    const char *word = reply ? json_object_get_string(json_object_object_get(reply, "turn")) : "";
    const enum lock_result result = strcmp(word, "taken") == 0  ? SERIAL_LOCK_TAKEN
                                    : strcmp(word, "busy") == 0 ? SERIAL_LOCK_BUSY
                                                                : SERIAL_LOCK_IMPOSSIBLE;

    json_object_put(reply);
    return result;
}

/* NULL unless another run holds the lock. The caller frees it. */
static char *ask_for_holders(struct peers *peers, size_t peer, const char *run)
{
    /* No other run shares a guest. */
    if ((!is_distant(peers, peer) && peers->job_slot->testbed->hosts[0].guest) ||
        !peers_connect(peers))
        return NULL;
    json_object *request = protocol_request("agent", "holders");

    json_set_text(request, "run", run);
    json_object *reply = peer_ask_supervisor(peers, peer, request, "holders", SUPERVISOR_TIMEOUT);
    const char *text = json_text_at(reply, "holders");
    char *holders = text && *text ? xstrdup(text) : NULL;

    json_object_put(reply);
    return holders;
}

static void tell_of_holders(struct peers *peers, size_t peer, const char *holders)
{
    const bool distant = is_distant(peers, peer);

    if (testbed_first_mention(peers->job_slot->testbed, holders))
        peers_notice("waiting for the serial lock%s%s, held by %s", distant ? " of " : "",
                     distant ? peers->states[peer].name : "", holders);
}

/* A blocking flock could not be interrupted from another thread. */
static enum lock_result keep_trying(struct peers *peers, size_t peer, bool serial)
{
    const struct lock_user user = user_of(peers);
    int64_t next_notice = clock_now() + FIRST_NOTICE;
    struct pollfd fds[INTERRUPT_POLL_FDS];

    for (;;) {
        const bool is_due = clock_now() >= next_notice;
        /* Before the try, so that a lock that has just been given up is not reported. */
        char *holders = is_due ? ask_for_holders(peers, peer, user.run) : NULL;
        const enum lock_result result = try_lock(peers, peer, serial, user);

        if (holders && result == SERIAL_LOCK_BUSY)
            tell_of_holders(peers, peer, holders);
        if (is_due)
            next_notice = clock_now() + (holders ? NOTICE_INTERVAL : FIRST_NOTICE);
        free(holders);
        if (result != SERIAL_LOCK_BUSY || interrupt_signal() || peers->outcome->failure_count)
            return result;
        interrupt_poll(fds, 0, clock_now() + RETRY_INTERVAL);
    }
}

static bool await_lock(struct peers *peers, size_t peer, bool serial)
{
    peers->states[peer].holds_lock = true;
    const enum lock_result result = keep_trying(peers, peer, serial);

    if (result == SERIAL_LOCK_TAKEN)
        return true;
    peers->step_peer = peer;
    if (interrupt_signal())
        peers_fail(peers, BLAME_OTHER, "interrupted");
    else if (!peers->outcome->failure_count)
        peers_fail(peers, BLAME_OTHER,
                   "cannot open the locks that 'serial' needs; set RDMASPEC_LOCK to a path in a "
                   "writable folder");
    return false;
}

bool peers_lock(struct peers *peers, bool serial)
{
    bool any_distant = false;

    for (size_t peer = 0; peer < peers->count; peer++)
        any_distant |= is_distant(peers, peer);
    if (any_distant && !peers_connect(peers))
        return false;
    for (size_t peer = next_holder(peers, NULL); peer < peers->count;
         peer = next_holder(peers, lock_of(peers, peer)))
        if (!await_lock(peers, peer, serial))
            return false;
    return true;
}

void peers_unlock(struct peers *peers, bool serial)
{
    for (size_t peer = 0; peer < peers->count; peer++) {
        if (!peers->states[peer].holds_lock)
            continue;
        if (is_distant(peers, peer))
            connection_send(&peers->states[peer].agent->connection,
                            protocol_request("agent", "leave"));
        else
            serial_lock_leave(&peers->job_slot->serial_lock, serial);
    }
}
