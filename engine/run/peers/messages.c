#include "engine/run/peers/messages.h"

#include "engine/base/clock.h"
#include "engine/base/interrupt.h"
#include "engine/run/peers/deadline.h"
#include "engine/run/peers/kernel_reports.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The step's own peer is in the title already; any other is named. */
static void fail_for(struct peers *peers, size_t peer, enum blame blame, const char *what,
                     const char *detail)
{
    const struct peer_state *state = &peers->states[peer];

    if (state->thread_step)
        peers_set_step(peers, state->thread_step, peer, state->thread_place);
    if (state->awaited)
        peers->step_peer = peer;
    if (peer == peers->step_peer)
        peers_fail(peers, blame, "%s%s", what, detail);
    else
        peers_fail(peers, blame, "%s %s%s", state->name, what, detail);
}

static void mark_gone(struct peers *peers, size_t peer)
{
    struct peer_state *state = &peers->states[peer];

    state->gone = peers->troubled = true;
    state->awaited = 0;
    state->agent->catalog = NULL;
}

static void take_exit(struct peers *peers, size_t peer, const json_object *event)
{
    const char *signal_name = json_text_at(event, "signal");
    const char *status = json_object_get_string(json_object_object_get(event, "status"));

    if (signal_name)
        fail_for(peers, peer, BLAME_TARGET, "crashed with ", signal_name);
    else
        fail_for(peers, peer, BLAME_TARGET, "exited with status ", status ? status : "unknown");
    mark_gone(peers, peer);
}

static void take_unjudged_end(struct peers *peers, size_t peer, const char *resource,
                              const char *text)
{
    struct outcome *outcome = peers->outcome;
    const struct unjudged_end end = {(int)peer, arena_strdup(&outcome->arena, resource),
                                     arena_strdup(&outcome->arena, text)};

    ARENA_APPEND(&outcome->arena, outcome->unjudged_ends, outcome->unjudged_end_count, end);
}

bool peer_take_event(struct peers *peers, size_t peer, const json_object *message)
{
    const char *event = json_text_at(message, "event"), *text = json_text_at(message, "text");

    if (!event)
        return false;
    trace_event(peers->trace, peer, message);
    if (strcmp(event, "exit") == 0)
        take_exit(peers, peer, message);
    else if (strcmp(event, "kernel") == 0)
        kernel_reports_take(peers, peer, message);
    else if (text && strcmp(event, "unjudged") == 0 && json_text_at(message, "object"))
        take_unjudged_end(peers, peer, json_text_at(message, "object"), text);
    else if (text && strcmp(event, "stdout") == 0 && peers->states[peer].begun)
        fail_for(peers, peer, BLAME_TARGET, "wrote to standard output: ", text);
    return true;
}

void peer_lose(struct peers *peers, size_t peer)
{
    struct agent *agent = peers->states[peer].agent;
    char *account = launcher_lost(agent->host, &agent->connection);

    if (peers->states[peer].awaited || agent->host->launcher)
        peers->step_peer = peer;
    peers_fail(peers, agent->host->guest ? BLAME_TARGET : BLAME_OTHER, "%s", account);
    free(account);
    agent->has_worker = false;
    mark_gone(peers, peer);
}

void peer_send(struct peers *peers, size_t peer, json_object *request, unsigned int replies)
{
    peers->states[peer].awaited += replies;
    connection_send(&peers->states[peer].agent->connection, request);
}

void peer_answer(struct peers *peers, size_t peer, const json_object *question, json_object *note)
{
    json_object *message = json_object_new_object();
    json_object *thread = json_object_object_get(question, "thread");

    if (thread)
        json_object_object_add(message, "thread", json_object_get(thread));
    json_object_object_add(message, "note", note);
    peer_send(peers, peer, message, 0);
}

/* Gives what the peer has sent that is no event. NULL if there is none, or if it has gone. */
static json_object *take_message(struct peers *peers, size_t peer)
{
    struct peer_state *state = &peers->states[peer];

    for (json_object *message;
         !state->gone && (message = connection_take(&state->agent->connection));) {
        if (peers->mail && json_object_object_get(message, "thread") &&
            !json_object_object_get(message, "event")) {
            json_object_object_add(message, "peer", json_new_wide_int(peer));
            json_object_array_add(peers->mail, message);
            continue;
        }
        if (json_object_object_get(message, "note"))
            return message;
        if (!peer_take_event(peers, peer, message) && state->awaited) {
            state->awaited -= !protocol_is_foreseen(message);
            return message;
        }
        json_object_put(message);
    }
    if (!state->gone && state->agent->connection.ended)
        peer_lose(peers, peer);
    return NULL;
}

/* With a `limit`, it also gives up once there is mail, or after one look past that time. */
static json_object *receive(struct peers *peers, size_t *peer, const int64_t *limit)
{
    struct connection *connections[MOST_PEERS];

    for (bool has_looked = false;; has_looked = true) {
        int64_t until = limit ? MIN(peers->deadline, *limit) : peers->deadline;
        size_t watched = 0;

        for (*peer = 0; *peer < peers->count; ++*peer) {
            if (peers->states[*peer].gone)
                continue;
            json_object *message = take_message(peers, *peer);

            if (message || peers->states[*peer].gone)
                return message;
            connections[watched] = &peers->states[*peer].agent->connection;
            until = connection_probe(connections[watched++], until);
        }
        if ((limit && (json_count(peers->mail) || (has_looked && clock_now() >= *limit))) ||
            !deadline_allows_wait(peers))
            return NULL;
        connections_wait(connections, watched, trace_watch(peers->trace, until));
    }
}

json_object *peers_receive(struct peers *peers, size_t *peer)
{
    return receive(peers, peer, NULL);
}

void peers_await_mail(struct peers *peers, int64_t limit)
{
    size_t peer;

    json_object_put(receive(peers, &peer, &limit));
}

json_object *peer_ask(struct peers *peers, size_t peer, json_object *request)
{
    json_object *message;
    size_t from;

    peer_send(peers, peer, request, 1);
    while ((message = peers_receive(peers, &from)) &&
           (from != peer || json_object_object_get(message, "note")))
        json_object_put(message);
    return message;
}

bool peer_accept(struct peers *peers, size_t peer, const json_object *reply)
{
    const char *misuse = json_text_at(reply, "misuse"), *failure = json_text_at(reply, "failure");

    if (!misuse && !failure)
        return true;
    peers->step_peer = peer;
    peers_fail(peers, misuse ? BLAME_OTHER : BLAME_TARGET, "%s", misuse ? misuse : failure);
    return false;
}

json_object *peer_ask_supervisor(struct peers *peers, size_t peer, json_object *request,
                                 const char *key, int64_t timeout)
{
    struct connection *connection = &peers->states[peer].agent->connection;
    const int64_t deadline = clock_now() + peers_patience(peers, timeout);

    connection_send(connection, request);
    for (json_object *message; (message = connection_receive(connection, deadline));) {
        if (!peer_take_event(peers, peer, message) && json_object_object_get(message, key))
            return message;
        json_object_put(message);
    }
    if (connection->open && !interrupt_signal())
        peer_lose(peers, peer);
    return NULL;
}

bool peers_owe_replies(const struct peers *peers)
{
    for (size_t i = 0; i < peers->count; i++)
        if (peers->states[i].awaited)
            return true;
    return false;
}
