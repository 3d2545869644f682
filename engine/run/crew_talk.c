/* A crew's messages, and the failures that they bring. */
#include "engine/run/crew.h"

#include "engine/base/clock.h"
#include "engine/base/escape.h"
#include "engine/run/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void crew_allow(struct crew *crew, int64_t nanoseconds)
{
    crew->allowed = nanoseconds;
    crew->deadline = clock_now() + nanoseconds;
    crew->hurry = (struct hurry){0};
}

void crew_hurry(struct crew *crew, int64_t nanoseconds,
                bool (*expects)(void *context, const char *failure), void *context)
{
    const struct hurry hurry = {expects, context, crew->deadline, crew->allowed, false};

    if (nanoseconds >= crew->deadline - clock_now())
        return;
    crew_allow(crew, nanoseconds);
    crew->hurry = hurry;
}

void crew_end_hurry(struct crew *crew)
{
    if (!crew->hurry.expects)
        return;
    crew->deadline = crew->hurry.deadline;
    crew->allowed = crew->hurry.allowed;
    crew->hurry = (struct hurry){0};
}

void crew_set_step(struct crew *crew, const char *step, size_t peer, struct place place)
{
    crew->step = step;
    crew->step_peer = peer;
    crew->place = place;
}

static char *titled(const struct crew *crew, const char *what)
{
    const char *peer = crew->members[crew->step_peer].name;

    return xasprintf("%s%s%s: %s", crew->step, peer ? " on " : "", peer ? peer : "", what);
}

void crew_fail(struct crew *crew, enum blame blame, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *what = xvasprintf(format, arguments);
    va_end(arguments);
    char *text = titled(crew, what);

    outcome_fail(crew->outcome, blame, crew->place, text, NULL);
    free(text);
    free(what);
}

/* The step's own peer is in the title already; any other is named. */
static void fail_for(struct crew *crew, size_t peer, enum blame blame, const char *what,
                     const char *detail)
{
    const struct member *member = &crew->members[peer];

    if (member->awaited)
        crew->step_peer = peer;
    if (peer == crew->step_peer)
        crew_fail(crew, blame, "%s%s", what, detail);
    else
        crew_fail(crew, blame, "%s %s%s", member->name, what, detail);
}

static const char *lateness(const struct crew *crew)
{
    struct arena *arena = &crew->outcome->arena;
    const struct value allowed = {.kind = VALUE_TIME,
                                  .integer = crew->allowed / NS_PER_US * NS_PER_US};

    return arena_printf(arena, "timed out after %s", value_text(arena, &allowed));
}

/* On a slow machine, the short deadline of a known hang must not fail another step. */
static bool end_needless_hurry(struct crew *crew)
{
    if (!crew->hurry.expects)
        return false;
    char *failure = titled(crew, lateness(crew));

    crew->hurry.met = crew->hurry.expects(crew->hurry.context, failure);
    free(failure);
    if (!crew->hurry.met)
        crew_end_hurry(crew);
    return clock_now() < crew->deadline;
}

bool crew_in_time(struct crew *crew)
{
    if (interrupt_signal()) {
        crew_fail(crew, BLAME_OTHER, "interrupted");
        return false;
    }
    if (clock_now() < crew->deadline)
        return true;
    for (size_t peer = 0; peer < crew->count && !crew->members[crew->step_peer].awaited; peer++)
        if (crew->members[peer].awaited)
            crew->step_peer = peer;
    if (end_needless_hurry(crew))
        return true;
    crew_fail(crew, BLAME_TARGET, "%s", lateness(crew));
    crew->troubled = true;
    return false;
}

static void mark_gone(struct crew *crew, size_t peer)
{
    struct member *member = &crew->members[peer];

    member->gone = crew->troubled = true;
    member->awaited = 0;
    member->agent->catalog = NULL;
}

static void take_exit(struct crew *crew, size_t peer, const json_object *event)
{
    const char *signal_name = json_text_at(event, "signal");
    const char *status = json_object_get_string(json_object_object_get(event, "status"));

    if (signal_name)
        fail_for(crew, peer, BLAME_TARGET, "crashed with ", signal_name);
    else
        fail_for(crew, peer, BLAME_TARGET, "exited with status ", status ? status : "unknown");
    mark_gone(crew, peer);
}

static void show_trace(const struct member *member, const char *text)
{
    struct buffer line = {0};

    buffer_printf(&line, "trace%s%s: ", member->name ? " " : "", member->name ? member->name : "");
    buffer_escaped(&line, text, "");
    fprintf(stderr, "%s\n", line.bytes);
    buffer_free(&line);
}

bool crew_take_event(struct crew *crew, size_t peer, const json_object *message)
{
    const char *event = json_text_at(message, "event"), *text = json_text_at(message, "text");

    if (!event)
        return false;
    if (strcmp(event, "exit") == 0)
        take_exit(crew, peer, message);
    else if (text && strcmp(event, "trace") == 0)
        show_trace(&crew->members[peer], text);
    else if (text && strcmp(event, "kernel") == 0)
        crew_fail(crew, BLAME_TARGET, "the kernel complained: %s", text);
    else if (text && strcmp(event, "stdout") == 0 && crew->members[peer].begun)
        fail_for(crew, peer, BLAME_TARGET, "wrote to standard output: ", text);
    return true;
}

void crew_lose(struct crew *crew, size_t peer)
{
    struct agent *agent = crew->members[peer].agent;
    char *account = site_lost(agent->site, &agent->link);

    if (crew->members[peer].awaited || agent->site->launcher)
        crew->step_peer = peer;
    crew_fail(crew, agent->site->guest ? BLAME_TARGET : BLAME_OTHER, "%s", account);
    free(account);
    agent->has_worker = false;
    mark_gone(crew, peer);
}

void crew_send(struct crew *crew, size_t peer, json_object *request, unsigned int replies)
{
    crew->members[peer].awaited += replies;
    link_send(&crew->members[peer].agent->link, request);
}

/* Gives what the member has sent that is no event. NULL if there is none, or if it has gone. */
static json_object *take_message(struct crew *crew, size_t peer)
{
    struct member *member = &crew->members[peer];

    for (json_object *message; !member->gone && (message = link_take(&member->agent->link));) {
        if (json_object_object_get(message, "note"))
            return message;
        if (!crew_take_event(crew, peer, message) && member->awaited) {
            member->awaited--;
            return message;
        }
        json_object_put(message);
    }
    if (!member->gone && member->agent->link.ended)
        crew_lose(crew, peer);
    return NULL;
}

json_object *crew_hear(struct crew *crew, size_t *peer)
{
    struct link *links[MOST_PEERS];

    for (;;) {
        int64_t until = crew->deadline;
        size_t watched = 0;

        for (*peer = 0; *peer < crew->count; ++*peer) {
            if (crew->members[*peer].gone)
                continue;
            json_object *message = take_message(crew, *peer);

            if (message || crew->members[*peer].gone)
                return message;
            links[watched] = &crew->members[*peer].agent->link;
            until = link_probe(links[watched++], until);
        }
        if (!crew_in_time(crew))
            return NULL;
        links_wait(links, watched, until);
    }
}

json_object *crew_ask(struct crew *crew, size_t peer, json_object *request)
{
    json_object *message;
    size_t from;

    crew_send(crew, peer, request, 1);
    while ((message = crew_hear(crew, &from)) &&
           (from != peer || json_object_object_get(message, "note")))
        json_object_put(message);
    return message;
}

bool crew_accept(struct crew *crew, size_t peer, const json_object *reply)
{
    const char *misuse = json_text_at(reply, "misuse"), *failure = json_text_at(reply, "failure");

    if (!misuse && !failure)
        return true;
    crew->step_peer = peer;
    crew_fail(crew, misuse ? BLAME_OTHER : BLAME_TARGET, "%s", misuse ? misuse : failure);
    return false;
}
