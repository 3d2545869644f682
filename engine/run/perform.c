#include "engine/run/perform.h"

#include "engine/base/program.h"
#include "engine/run/exchange.h"
#include "engine/run/peers/deadline.h"
#include "engine/run/peers/lifecycle.h"
#include "engine/run/peers/messages.h"
#include "engine/run/threads/mail.h"
#include "engine/run/threads/scheduler.h"

#include <stdlib.h>
#include <string.h>

/* A loop of bulk transfers must not make a TAP block without end. */
enum {
    MOST_MEASUREMENTS = 128
};

static bool perform_fault(struct case_performer *self, const struct action *action,
                          struct reply *reply)
{
    struct peers *peers = self->peers;
    const size_t peer = (size_t)action->peer;

    reply->result = value_new(self->scope->arena, VALUE_MAP);
    if (peers->states[peer].gone && action->kind != ACTION_RESTART) {
        peers_fail(peers, BLAME_OTHER, "%s is killed", peers->states[peer].name);
        return false;
    }
    if (action->kind == ACTION_PAUSE || action->kind == ACTION_RESUME)
        return peer_pause(peers, peer, action->kind == ACTION_PAUSE);
    mail_send_held(self->thread->all);
    mail_lose_peer(self->thread->all, peer);
    if (action->kind == ACTION_RESTART)
        return self->restart(self->context, peer);
    peer_stop(peers, peer, true);
    return true;
}

static void keep_measurements(struct outcome *outcome, const struct action *action,
                              const struct value *result)
{
    const struct value *rows = map_get(result, "measurements");
    struct arena *arena = &outcome->arena;

    for (size_t i = 0; i < items_count(rows) && outcome->measurements->count < MOST_MEASUREMENTS;
         i++) {
        const struct value *given = value_copy(arena, items_at(rows, i));
        struct value *row = value_new(arena, VALUE_MAP);

        map_set(arena, row, "operation", value_of_text(arena, VALUE_TEXT, action->operation->name));
        for (size_t j = 0; j < given->count; j++)
            map_append(arena, row, given->keys[j], given->items[j]);
        list_append(arena, outcome->measurements, row);
    }
}

static void set_step(struct case_performer *self, const char *title, size_t peer,
                     struct place place)
{
    buffer_truncate(&self->step, 0);
    buffer_puts(&self->step, title);
    peers_set_step(self->peers, buffer_text(&self->step), peer, place);
}

static bool perform(struct performer *performer, const struct action *action, struct reply *reply)
{
    struct case_performer *self = (struct case_performer *)performer;
    struct outcome *outcome = self->peers->outcome;

    if (self->thread->all->stopped)
        return false;
    set_step(self, action->title, (size_t)action->peer, action->place);
    trace_step(self->peers->trace, (size_t)action->peer, action->place, action->title);
    if (!deadline_keep_pace(self->peers, action->operation != NULL, action->end_count > 0))
        return false;
    /* A loop that never ends may be the hang, so its rounds share the time. */
    if (!self->scope->loop)
        deadline_restore(self->peers);
    deadline_shorten(self->peers, self->peers->known_hang.allowed, action->end_count > 0);
    if (!deadline_holds(self->peers))
        return false;
    const struct exchange exchange = {self->scope, self->peers, self->thread, self->walk,
                                      &self->series};
    const bool done = action->kind >= ACTION_KILL ? perform_fault(self, action, reply)
                                                  : exchange_run(&exchange, action, reply);

    if (done && action->operation)
        keep_measurements(outcome, action, reply->result);
    return done && !outcome->failure_count;
}

static bool in_time(struct performer *performer, struct place place)
{
    struct case_performer *self = (struct case_performer *)performer;

    set_step(self, "repeat", 0, place);
    if (!thread_yield(self->thread))
        return false;
    deadline_shorten(self->peers, self->peers->known_hang.allowed, false);
    return deadline_holds(self->peers);
}

/* A test that has no `timeout` of its own is given the time that its loops ask for. */
static int64_t time_loop(struct performer *performer, int64_t nanoseconds, bool is_wait)
{
    const struct case_performer *self = (struct case_performer *)performer;
    const int64_t time =
        is_wait ? scaled_time(self->peers->job_slot->testbed, nanoseconds) : nanoseconds;

    if (!self->scope->test->timeout)
        deadline_extend(self->peers, time);
    return clock_now() + time;
}

/* Only a launcher leads to other files than this host's. */
static enum truth have(void *context, const char *program)
{
    const struct case_performer *self = context;
    const struct peer_state *first = &self->peers->states[0];

    if (!first->agent->host->launcher) {
        const struct value *search_path = scope_variable(self->scope, 0, "PATH");
        char *path = find_program(program, search_path ? search_path->text : NULL);
        const bool found = path != NULL;

        free(path);
        return truth_of(found);
    }
    if (!first->begun || first->gone || first->paused || first->awaited)
        return TRUTH_UNKNOWN;
    json_object *request = protocol_request("call", "have");

    json_set_text(request, "program", program);
    json_object *reply = peer_ask(self->peers, 0, request);
    const enum truth found =
        reply ? truth_of(json_object_get_boolean(json_object_object_get(reply, "have")))
              : TRUTH_ERROR;

    json_object_put(reply);
    return found;
}

static void fail(struct performer *performer, struct place place, const char *text,
                 const char *detail)
{
    struct case_performer *self = (struct case_performer *)performer;
    const struct loop *loop = self->scope->loop;

    if (loop)
        detail = arena_printf(self->scope->arena, "%s%si = %s", detail ? detail : "",
                              detail ? "; " : "", value_text(self->scope->arena, loop->round));
    outcome_fail(self->peers->outcome, BLAME_TARGET, place, text, detail);
}

static void unsupported(struct performer *performer, struct place place, const char *text)
{
    const struct peers *peers = ((struct case_performer *)performer)->peers;

    outcome_lacks(peers->outcome, peers->job_slot->testbed->options->strict, place, text);
}

struct member {
    struct case_performer performer;
    struct branch *branch;
};

struct performers {
    struct team team; /* first, so that the two pointers convert */
    struct member members[];
};

static void run_member(void *context)
{
    struct member *member = context;
    struct case_performer *self = &member->performer;
    struct problems *problems = self->scope->problems;

    set_step(self, "start", 0, self->peers->place);
    if (member->branch->run(member->branch) || !case_performer_conclude(self))
        return;
    outcome_add_detail(self->peers->outcome, member->branch->origin);
    for (size_t i = 0; i < problems->count; i++)
        problems->items[i].text = arena_printf(&problems->arena, "%s (in %s)",
                                               problems->items[i].text, self->walk->thread_name);
}

static bool await(struct performer *performer, struct team *team, bool abandon)
{
    struct case_performer *self = (struct case_performer *)performer;
    struct performers *performers = (struct performers *)team;

    if (abandon)
        thread_stop_all(self->thread);
    const bool went_well = thread_join(self->thread, team);

    for (size_t i = 0; i < team->size; i++)
        case_performer_free(&performers->members[i].performer);
    free(performers);
    return went_well;
}

static struct team *spawn(struct performer *performer, struct place place,
                          struct branch *const *branches, size_t count)
{
    struct case_performer *self = (struct case_performer *)performer;
    struct threads *threads = self->thread->all;

    set_step(self, "start", 0, place);
    if (threads->others + count > MOST_THREADS) {
        peers_fail(self->peers, BLAME_OTHER, "a case can have at most %d threads at once",
                   MOST_THREADS);
        return NULL;
    }
    struct performers *all = xcalloc(1, sizeof(*all) + count * sizeof(*all->members));

    for (size_t i = 0; i < count; i++) {
        struct member *member = &all->members[i];
        struct thread *thread =
            thread_new(threads, &all->team, branches[i]->walk->thread_name, run_member, member);

        if (!thread) {
            peers_fail(self->peers, BLAME_OTHER, "there is no memory for %zu threads", count);
            await(performer, &all->team, true);
            return NULL;
        }
        member->branch = branches[i];
        case_performer_init(&member->performer, branches[i]->walk, thread);
        member->performer.restart = self->restart;
        member->performer.context = self->context;
    }
    thread_yield(self->thread);
    return &all->team;
}

static void watch(struct performer *performer, const struct action *action,
                  const struct value *expect, const struct reply *reply)
{
    const struct case_performer *self = (struct case_performer *)performer;

    trace_end_step(self->peers->trace, &(struct watched_step){self->walk, action, expect, reply});
}

void case_performer_init(struct case_performer *self, struct walk *walk, struct thread *thread)
{
    *self = (struct case_performer){
        .performer = {perform, in_time, time_loop, fail, unsupported, spawn, await, watch},
        .walk = walk,
        .scope = walk->scope,
        .peers = thread->all->peers,
        .thread = thread};
    walk->performer = &self->performer;
    walk->scope->programs = (struct program_finder){have, self};
}

bool case_performer_conclude(struct case_performer *self)
{
    struct outcome *outcome = self->peers->outcome;

    if (!thread_stop_all(self->thread))
        return false;
    if (self->walk->callers.length)
        outcome_add_detail(outcome, self->walk->callers.bytes);
    if (self->walk->skip)
        outcome->skip = arena_strdup(&outcome->arena, self->walk->skip);
    return true;
}

void case_performer_free(struct case_performer *self)
{
    series_free(&self->series);
    buffer_free(&self->step);
}
