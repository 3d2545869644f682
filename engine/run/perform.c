#include "engine/run/perform.h"

#include "engine/base/program.h"

#include <stdlib.h>
#include <string.h>

/* A loop of bulk transfers must not make a TAP block without end. */
enum {
    MOST_MEASUREMENTS = 128
};

static bool can_act(struct crew *crew, size_t peer)
{
    const struct member *member = &crew->members[peer];

    if (member->gone || member->paused)
        crew_fail(crew, BLAME_OTHER, "%s is %s", member->name, member->gone ? "killed" : "paused");
    return !member->gone && !member->paused;
}

static void bind_objects(struct stage *stage, size_t peer, const json_object *message)
{
    struct scope *scope = stage->scope;
    json_object *objects = json_object_object_get(message, "objects");

    if (!json_object_is_type(objects, json_type_object))
        return;
    json_object_object_foreach(objects, name, object) {
        const char *type_name = json_text_at(object, "type");
        const struct type_def *type =
            catalog_type(scope->test->catalog, type_name ? type_name : "");

        if (type)
            scope_bind(scope, (int)peer, name, type,
                       wire_to_value(scope->arena, &type->fields,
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

static bool read_reply(struct stage *stage, const struct action *action, size_t peer,
                       const json_object *message, struct reply *reply)
{
    struct arena *arena = stage->scope->arena;
    json_object *result = json_object_object_get(message, "result");
    const char *unsupported = json_text_at(message, "unsupported");

    bind_objects(stage, peer, message);
    if (!crew_accept(stage->crew, peer, message))
        return false;
    if (!json_object_object_get(result, "errno")) {
        crew_fail(stage->crew, BLAME_OTHER, "the agent gave no result");
        return false;
    }
    if (action->type)
        add_created_fields(action, message, result);
    *reply = (struct reply){wire_to_value(arena, action->results, result),
                            unsupported ? arena_strdup(arena, unsupported) : NULL, (int)peer};
    return true;
}

static json_object *request_for(const struct action *action)
{
    json_object *request = wire_request("call", action->operation ? "step"
                                                : action->type    ? "create"
                                                                  : "destroy");

    if (action->operation)
        json_set_text(request, "op", action->operation->name);
    else
        json_set_text(request, "name", action->resource);
    if (action->type)
        json_set_text(request, "type", action->type->name);
    if (action->kind == ACTION_DEFAULT)
        json_object_object_add(request, "default", json_object_new_boolean(true));
    json_object_object_add(request, "args",
                           action->args ? wire_from_value(action->args) : json_object_new_object());
    return request;
}

static bool perform_on_one(struct stage *stage, const struct action *action, struct reply *reply)
{
    const size_t peer = (size_t)action->peer;

    if (!can_act(stage->crew, peer))
        return false;
    json_object *message = crew_ask(stage->crew, peer, request_for(action));
    const bool good = message && read_reply(stage, action, peer, message, reply);

    json_object_put(message);
    return good;
}

static void start_ends(struct crew *crew, const struct action *action, size_t peer)
{
    json_object *ends = json_object_new_array();

    for (size_t i = 0; i < action->end_count; i++) {
        if (action->ends[i].peer != (int)peer)
            continue;
        json_object *end = wire_request("object", action->ends[i].name);

        json_object_object_add(end, "end", json_new_wide_int(i));
        json_object_array_add(ends, end);
    }
    if (!json_count(ends)) {
        json_object_put(ends);
        return;
    }
    json_object *request = request_for(action);

    json_object_object_add(request, "links", json_new_wide_int(action->end_count / 2));
    json_object_object_add(request, "ends", ends);
    crew_send(crew, peer, request, (unsigned int)json_count(ends));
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

static void pass_on_note(struct crew *crew, const struct action *action, json_object *note)
{
    const uint64_t to = json_object_get_uint64(json_object_object_get(note, "to"));

    if (to < action->end_count)
        crew_send(crew, (size_t)action->ends[to].peer, json_object_get(note), 0);
}

/* The first end to fail gives the result, and the others are cancelled. */
static bool perform_on_ends(struct stage *stage, const struct action *action, struct reply *reply)
{
    struct crew *crew = stage->crew;
    struct value *total = value_new(stage->scope->arena, VALUE_MAP);
    size_t peer;

    for (size_t i = 0; i < action->end_count; i++)
        if (!can_act(crew, (size_t)action->ends[i].peer))
            return false;
    for (peer = 0; peer < crew->count; peer++)
        start_ends(crew, action, peer);
    for (size_t finished = 0; finished < action->end_count;) {
        json_object *message = crew_hear(crew, &peer);
        const bool is_note = json_object_object_get(message, "note") != NULL;
        const bool good = message && (is_note || read_reply(stage, action, peer, message, reply));

        if (is_note)
            pass_on_note(crew, action, message);
        json_object_put(message);
        if (!good)
            return false;
        if (is_note)
            continue;
        if (map_get(reply->result, "errno")->integer)
            return crew_cancel(crew);
        merge_result(stage->scope->arena, total, reply->result);
        finished++;
    }
    total->field = action->results;
    *reply = (struct reply){.result = total, .peer = action->peer};
    return true;
}

static bool perform_fault(struct stage *stage, const struct action *action, struct reply *reply)
{
    struct crew *crew = stage->crew;
    const size_t peer = (size_t)action->peer;

    reply->result = value_new(stage->scope->arena, VALUE_MAP);
    if (crew->members[peer].gone)
        return can_act(crew, peer);
    if (action->kind != ACTION_KILL)
        return crew_pause(crew, peer, action->kind == ACTION_PAUSE);
    crew_stop(crew, peer, true);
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

static void set_step(struct stage *stage, const char *title, size_t peer, struct place place)
{
    buffer_truncate(&stage->step, 0);
    buffer_puts(&stage->step, title);
    crew_set_step(stage->crew, buffer_text(&stage->step), peer, place);
}

static bool perform(struct performer *performer, const struct action *action, struct reply *reply)
{
    struct stage *stage = (struct stage *)performer;
    struct outcome *outcome = stage->crew->outcome;

    set_step(stage, action->title, (size_t)action->peer, action->place);
    if (!crew_in_time(stage->crew))
        return false;
    const bool done = action->kind >= ACTION_KILL ? perform_fault(stage, action, reply)
                      : action->end_count         ? perform_on_ends(stage, action, reply)
                                                  : perform_on_one(stage, action, reply);

    if (done && action->operation)
        keep_measurements(outcome, action, reply->result);
    return done && !outcome->failure_count;
}

static bool in_time(struct performer *performer, struct place place)
{
    struct stage *stage = (struct stage *)performer;

    set_step(stage, "repeat", 0, place);
    return crew_in_time(stage->crew);
}

/* Only a launcher leads to other files than this host's. */
static enum truth have(struct performer *performer, const char *program)
{
    struct stage *stage = (struct stage *)performer;
    const struct member *first = &stage->crew->members[0];

    if (!first->agent->site->launcher) {
        const struct value *search_path = map_get(stage->scope->env, "PATH");
        char *path = find_program(program, search_path ? search_path->text : NULL);
        const bool found = path != NULL;

        free(path);
        return truth_of(found);
    }
    if (!first->begun || first->gone || first->paused || first->awaited)
        return TRUTH_UNKNOWN;
    json_object *request = wire_request("call", "have");

    json_set_text(request, "program", program);
    json_object *reply = crew_ask(stage->crew, 0, request);
    const enum truth found =
        reply ? truth_of(json_object_get_boolean(json_object_object_get(reply, "have")))
              : TRUTH_ERROR;

    json_object_put(reply);
    return found;
}

static void fail(struct performer *performer, struct place place, const char *text,
                 const char *detail)
{
    struct stage *stage = (struct stage *)performer;
    const struct loop *loop = stage->scope->loop;

    if (loop)
        detail = arena_printf(stage->scope->arena, "%s%si = %s", detail ? detail : "",
                              detail ? "; " : "", value_text(stage->scope->arena, loop->round));
    outcome_fail(stage->crew->outcome, BLAME_TARGET, place, text, detail);
}

static void unsupported(struct performer *performer, struct place place, const char *text)
{
    const struct crew *crew = ((struct stage *)performer)->crew;

    outcome_lacks(crew->outcome, crew->lane->lab->options->strict, place, text);
}

void stage_set(struct stage *stage, struct scope *scope, struct crew *crew)
{
    *stage = (struct stage){{perform, in_time, have, fail, unsupported}, scope, crew, {0}};
    scope->performer = &stage->performer;
}

void stage_free(struct stage *stage)
{
    buffer_free(&stage->step);
}
