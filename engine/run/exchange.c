#include "engine/run/exchange.h"

#include "engine/run/peers/messages.h"
#include "engine/run/peers/teardown.h"
#include "engine/run/threads/mail.h"
#include "engine/run/threads/scheduler.h"

static void bind_objects(const struct exchange *self, size_t peer, const json_object *message)
{
    struct scope *scope = self->scope;
    json_object *objects = json_object_object_get(message, "objects");

    if (!json_object_is_type(objects, json_type_object))
        return;
    json_object_object_foreach(objects, name, object) {
        const char *type_name = json_text_at(object, "type");
        const struct type_def *type =
            catalog_type(scope->test->catalog, type_name ? type_name : "");

        if (type)
            bindings_set(bindings_root(&scope->bindings), (int)peer, name, type,
                         value_from_json(scope->arena, &type->fields,
                                         json_object_object_get(object, "fields")));
    }
}

/* The result of `create` also has the new resource's fields. */
static void add_created_fields(const struct action *action, const json_object *message,
                               json_object *result)
{
    const json_object *objects = json_object_object_get(message, "objects");
    json_object *fields =
        json_object_object_get(json_object_object_get(objects, action->resource), "fields");

    if (!json_object_is_type(fields, json_type_object))
        return;
    json_object_object_foreach(fields, name, field)
        json_object_object_add(result, name, json_object_get(field));
}

static bool read_reply(const struct exchange *self, const struct action *action, size_t peer,
                       const json_object *message, struct reply *reply)
{
    struct arena *arena = self->scope->arena;
    json_object *result = json_object_object_get(message, "result");
    const char *unsupported = json_text_at(message, "unsupported");

    bind_objects(self, peer, message);
    if (!peer_accept(self->peers, peer, message))
        return false;
    if (!json_object_object_get(result, "errno")) {
        peers_fail(self->peers, BLAME_OTHER, "the agent gave no result");
        return false;
    }
    if (action->type)
        add_created_fields(action, message, result);
    *reply = (struct reply){value_from_json(arena, action->results, result),
                            unsupported ? arena_strdup(arena, unsupported) : NULL, (int)peer, NULL};
    return true;
}

static bool reply_killed(const struct exchange *self, const struct action *action, size_t peer,
                         struct reply *reply)
{
    struct arena *arena = self->scope->arena;
    json_object *result = protocol_request("errno", "ecanceled");

    json_set_text(result, "message",
                  arena_printf(arena, "%s was killed", self->peers->states[peer].name));
    *reply = (struct reply){value_from_json(arena, action->results, result), .peer = (int)peer};
    json_object_put(result);
    return true;
}

/* Answers a note in which a worker asks what is yet to be created on its peer. */
static void tell_upcoming(const struct exchange *self, size_t peer, const json_object *question)
{
    static const struct field_def names = {.kind = FIELD_TEXT, .list = true};
    const json_object *note = json_object_object_get(question, "note");
    const struct upcoming_query query = {
        (int)peer,
        value_from_json(self->scope->arena, &names, json_object_object_get(note, "types")),
        json_object_get_uint64(json_object_object_get(note, "index"))};
    json_object *answer = json_object_new_object();
    struct upcoming upcoming;

    if (upcoming_find(self->scope, self->walk->position, &query, &upcoming)) {
        json_object *row = protocol_request("type", upcoming.type->name);

        json_set_text(row, "name", upcoming.name);
        json_object_object_add(row, "args", value_to_json(upcoming.args));
        json_object_object_add(answer, "upcoming", row);
    }
    peer_answer(self->peers, peer, question, answer);
}

/* A worker asks this before it gives up on an end whose notes the engine carries. */
static void tell_stalls(struct peers *peers, size_t peer, const json_object *question,
                        int64_t nanoseconds)
{
    json_object *answer = json_object_new_object();

    json_object_object_add(answer, "stalled", json_object_new_int64(nanoseconds));
    peer_answer(peers, peer, question, answer);
}

/* The next message that is no question. The caller owns it. */
static json_object *receive(const struct exchange *self, size_t *peer)
{
    for (json_object *message; (message = thread_receive(self->thread, peer));
         json_object_put(message)) {
        if (!protocol_is_question(message))
            return message;
        tell_upcoming(self, *peer, message);
    }
    return NULL;
}

static bool perform_on_one(const struct exchange *self, const struct action *action,
                           struct reply *reply)
{
    json_object *message;
    size_t from;

    if (!series_send(self->series, self->thread, self->walk, action))
        return false;
    while ((message = receive(self, &from)) && json_object_object_get(message, "note"))
        json_object_put(message);
    message = series_take(self->series, message);
    const bool good = message && (json_flag_at(message, "killed")
                                      ? reply_killed(self, action, from, reply)
                                      : read_reply(self, action, from, message, reply));

    json_object_put(message);
    return good;
}

static void start_ends(struct thread *thread, const struct action *action, size_t peer)
{
    json_object *ends = json_object_new_array();

    for (size_t i = 0; i < action->end_count; i++) {
        if (action->ends[i].peer != (int)peer)
            continue;
        json_object *end = protocol_request("object", action->ends[i].name);

        json_object_object_add(end, "end", json_new_wide_int(i));
        json_object_array_add(ends, end);
    }
    if (!json_count(ends)) {
        json_object_put(ends);
        return;
    }
    json_object *request = protocol_action(action);

    json_object_object_add(request, "links", json_new_wide_int(action->end_count / 2));
    json_object_object_add(request, "ends", ends);
    mail_send(thread, peer, request, (unsigned int)json_count(ends));
}

static const struct value *combined(struct arena *arena, const struct value *a,
                                    const struct value *b)
{
    struct value *both = value_clone(arena, a);

    if (a->kind == VALUE_LIST) {
        both->count = 0;
        for (size_t i = 0; i < a->count + b->count; i++)
            list_append(arena, both, i < a->count ? a->items[i] : b->items[i - a->count]);
    } else if (a->field->summed) {
        both->integer += b->integer;
        both->real += b->real;
    } else if (b->integer > a->integer || b->real > a->real) {
        return b;
    }
    return both;
}

static void merge_result(struct arena *arena, struct value *total, const struct value *result)
{
    for (size_t i = 0; i < result->count; i++) {
        const struct value *earlier = map_get(total, result->keys[i]->text);

        map_set(arena, total, result->keys[i]->text,
                earlier ? combined(arena, earlier, result->items[i]) : result->items[i]);
    }
}

static void pass_on_note(struct thread *thread, const struct action *action, json_object *note)
{
    const uint64_t to = json_object_get_uint64(json_object_object_get(note, "to"));

    if (to < action->end_count && !thread->all->peers->states[action->ends[to].peer].gone)
        mail_send(thread, (size_t)action->ends[to].peer, json_object_get(note), 0);
}

/* What the ends of one step have given. */
struct gathering {
    const struct exchange *exchange;
    const struct action *action;
    struct reply *replies; /* by end; with no result for one that failed or was cancelled */
    size_t finished;
    int64_t earlier_stalls;
    bool stopped;   /* an end has not succeeded */
    bool disrupted; /* by a crash or the deadline, which the other ends' failures follow from */
    int killed;     /* the peer that another thread has killed meanwhile, or PEER_NONE */
};

static wide_int errno_of(const struct reply *reply)
{
    return reply->result ? map_get(reply->result, "errno")->integer : 0;
}

static void take_outcome(struct gathering *gathering, size_t peer, const json_object *message)
{
    const uint64_t end = json_object_get_uint64(json_object_object_get(message, "end"));
    struct reply *reply = &gathering->replies[end < gathering->action->end_count ? end : 0];

    gathering->finished++;
    if (json_flag_at(message, "killed") && !gathering->stopped) {
        gathering->killed = (int)peer;
        gathering->stopped = gathering->disrupted = true;
    }
    if (json_flag_at(message, "killed"))
        return;
    if (gathering->disrupted && !json_text_at(message, "misuse"))
        return;
    if (gathering->stopped && json_flag_at(message, "cancelled"))
        bind_objects(gathering->exchange, peer, message);
    else if (!read_reply(gathering->exchange, gathering->action, peer, message, reply) ||
             errno_of(reply))
        gathering->stopped = true;
}

static void hear_end(void *context, size_t peer, json_object *message)
{
    struct gathering *gathering = context;
    const json_object *note = json_object_object_get(message, "note");

    if (protocol_is_question(message) && json_flag_at(note, "stalls"))
        tell_stalls(gathering->exchange->peers, peer, message,
                    clock_stalled() - gathering->earlier_stalls);
    else if (protocol_is_question(message))
        tell_upcoming(gathering->exchange, peer, message);
    else if (note)
        pass_on_note(gathering->exchange->thread, gathering->action, message);
    else
        take_outcome(gathering, peer, message);
}

static bool repeats_error(const struct reply *list, const struct reply *reply)
{
    for (; list; list = list->next)
        if (errno_of(list) == errno_of(reply) && !list->unsupported == !reply->unsupported)
            return true;
    return false;
}

/* Each error once, in the order of the ends, whichever of them came first. */
static const struct reply *list_errors(const struct gathering *gathering)
{
    const struct reply *list = NULL, **tail = &list;

    for (size_t end = 0; end < gathering->action->end_count; end++) {
        struct reply *reply = &gathering->replies[end];

        if (errno_of(reply) && !repeats_error(list, reply)) {
            *tail = reply;
            tail = &reply->next;
        }
    }
    return list;
}

static struct reply merge_replies(const struct gathering *gathering, struct arena *arena)
{
    struct value *total = value_new(arena, VALUE_MAP);

    for (size_t end = 0; end < gathering->action->end_count; end++)
        if (gathering->replies[end].result)
            merge_result(arena, total, gathering->replies[end].result);
    total->field = gathering->action->results;
    return (struct reply){.result = total, .peer = gathering->action->peer};
}

/* Other threads' steps go on meanwhile. */
static bool cancel_ends(struct gathering *gathering)
{
    const struct exchange *self = gathering->exchange;
    size_t peer;

    if (!self->thread->all->others)
        return peers_cancel(self->peers, &(struct cancel_listener){hear_end, gathering});
    mail_cancel(self->thread);
    for (json_object *message; gathering->finished < gathering->action->end_count;
         json_object_put(message)) {
        if (!(message = thread_receive(self->thread, &peer)))
            return false;
        hear_end(gathering, peer, message);
    }
    return !self->peers->outcome->failure_count;
}

/* Once an end fails the others are cancelled, but all that they had found by then counts. */
static bool perform_on_ends(const struct exchange *self, const struct action *action,
                            struct reply *reply)
{
    struct peers *peers = self->peers;
    struct arena *arena = self->scope->arena;
    struct gathering gathering = {
        self, action, .replies = arena_alloc(arena, action->end_count, sizeof(struct reply)),
        .earlier_stalls = clock_stalled(), .killed = PEER_NONE};
    size_t peer;

    for (peer = 0; peer < peers->count; peer++)
        start_ends(self->thread, action, peer);
    while (!gathering.stopped && gathering.finished < action->end_count) {
        json_object *message = thread_receive(self->thread, &peer);

        if (message)
            hear_end(&gathering, peer, message);
        else
            gathering.stopped = gathering.disrupted = true;
        json_object_put(message);
    }
    if (gathering.stopped && !cancel_ends(&gathering))
        return false;
    if (gathering.killed != PEER_NONE)
        return reply_killed(self, action, (size_t)gathering.killed, reply);
    *reply = gathering.stopped ? *list_errors(&gathering) : merge_replies(&gathering, arena);
    return true;
}

static bool is_on_peer(const struct action *action, size_t peer)
{
    for (size_t i = 0; i < action->end_count; i++)
        if (action->ends[i].peer == (int)peer)
            return true;
    return !action->end_count && action->peer == (int)peer;
}

/* What another thread has done to a peer may as well come just before a step as during it. */
bool exchange_run(const struct exchange *self, const struct action *action, struct reply *reply)
{
    struct peers *peers = self->peers;

    for (size_t peer = 0; peer < peers->count; peer++) {
        const struct peer_state *state = &peers->states[peer];

        if ((!state->gone && !state->paused) || !is_on_peer(action, peer))
            continue;
        if (!self->thread->number) {
            peers_fail(peers, BLAME_OTHER, "%s is %s", state->name,
                       state->gone ? "killed" : "paused");
            return false;
        }
        if (state->gone)
            return reply_killed(self, action, peer, reply);
    }
    return action->end_count ? perform_on_ends(self, action, reply)
                             : perform_on_one(self, action, reply);
}
