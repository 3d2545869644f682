#include "engine/run/peers/teardown.h"

#include "engine/base/interrupt.h"
#include "engine/run/peers/deadline.h"
#include "engine/run/peers/lifecycle.h"
#include "engine/run/peers/messages.h"

#include <sys/param.h>

#define CANCEL_TIMEOUT (200 * NS_PER_MS)
#define KNOWN_HANG_CANCEL_TIMEOUT (50 * NS_PER_MS)
#define LEAST_TEARDOWN_TIMEOUT (3 * NS_PER_S)

static void take_late_message(struct peers *peers, size_t peer, json_object *message,
                              const struct cancel_listener *listener)
{
    if (peer_take_event(peers, peer, message))
        return;
    if (!json_object_object_get(message, "note") && !protocol_is_foreseen(message))
        peers->states[peer].awaited--;
    if (listener)
        listener->hear(listener->context, peer, message);
    else if (protocol_is_question(message))
        peer_answer(peers, peer, message, json_object_new_object());
}

/* A peer that does not answer is stuck inside its library, and can only be killed. */
bool peers_cancel(struct peers *peers, const struct cancel_listener *listener)
{
    const bool hung = peers->short_deadline.met;
    bool all_answered = true;
    const int64_t deadline =
        clock_now() + peers_patience(peers, hung ? KNOWN_HANG_CANCEL_TIMEOUT : CANCEL_TIMEOUT);

    deadline_restore(peers);
    for (size_t peer = 0; peer < peers->count; peer++)
        if (peers->states[peer].awaited && peers->states[peer].begun)
            peer_send(peers, peer, protocol_request("call", "cancel"), 0);
    for (size_t peer = 0; peer < peers->count; peer++) {
        struct peer_state *state = &peers->states[peer];
        /* A slow library call cannot be cancelled, but has the rest of the case's time. */
        const int64_t limit =
            peers->troubled || peers->deadline < deadline ? deadline : peers->deadline;
        json_object *message;

        while (state->awaited && (message = connection_receive(&state->agent->connection, limit))) {
            take_late_message(peers, peer, message, listener);
            json_object_put(message);
        }
        if (state->awaited && state->agent->connection.ended)
            peer_lose(peers, peer);
        if (state->awaited && !peers->outcome->failure_count)
            deadline_holds(peers);
        all_answered &= !state->awaited && !state->gone;
        if (state->awaited)
            peer_stop(peers, peer, true);
    }
    /* A known wait that could be cancelled has done the workers no harm. */
    if (hung && all_answered)
        peers->troubled = false;
    return !peers->outcome->failure_count;
}

static bool takes_part(const struct peer_state *state)
{
    return state->begun && !state->gone;
}

static void take_teardown_reply(struct peers *peers)
{
    size_t peer;
    json_object *reply = peers_receive(peers, &peer);
    const json_object *failures = json_object_object_get(reply, "failures");

    if (!reply) {
        const bool out_of_time = interrupt_signal() || clock_now() >= peers->deadline;

        for (peer = 0; peer < peers->count && out_of_time; peer++)
            if (peers->states[peer].awaited)
                peer_stop(peers, peer, true);
        if (out_of_time)
            deadline_set(peers, peers_patience(peers, LEAST_TEARDOWN_TIMEOUT));
        return;
    }
    if (!peer_accept(peers, peer, reply) || json_count(failures))
        peers->troubled = true;
    for (size_t i = 0; i < json_count(failures); i++) {
        peers->step_peer = peer;
        peers_fail(peers, BLAME_TARGET, "%s",
                   json_object_get_string(json_object_array_get_idx(failures, i)));
    }
    json_object_put(reply);
}

static void run_stages(struct peers *peers, const char *const *stages, size_t count)
{
    for (size_t peer = 0; peer < peers->count; peer++) {
        if (!takes_part(&peers->states[peer]))
            continue;
        json_object *request = protocol_request("call", "teardown"),
                    *list = json_object_new_array();

        for (size_t i = 0; i < count; i++)
            json_object_array_add(list, json_object_new_string(stages[i]));
        json_object_object_add(request, "stages", list);
        peer_send(peers, peer, request, 1);
    }
    while (peers_owe_replies(peers))
        take_teardown_reply(peers);
}

void peers_tear_down(struct peers *peers)
{
    static const char *const stages[] = {"quiesce", "destroy", "release"};
    const size_t together = peers->count == 1 ? ARRAY_SIZE(stages) : 1;

    if (interrupt_signal()) {
        deadline_holds(peers);
        return;
    }
    const int64_t least = peers_patience(peers, LEAST_TEARDOWN_TIMEOUT);

    peers_cancel(peers, NULL);
    peers_set_step(peers, "teardown", 0, peers->home);
    trace_step(peers->trace, peers->count, (struct place){0}, peers->step);
    if (peers->deadline - clock_now() < least)
        deadline_set(peers, least);
    deadline_shorten(peers, MAX(peers->known_hang.allowed, least), true);
    for (size_t peer = 0; peer < peers->count; peer++)
        if (takes_part(&peers->states[peer]) && peers->states[peer].paused &&
            !peer_pause(peers, peer, false))
            peer_stop(peers, peer, true);
    for (size_t first = 0; first < ARRAY_SIZE(stages); first += together)
        run_stages(peers, stages + first, together);
}
