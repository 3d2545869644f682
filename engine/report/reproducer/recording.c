#include "engine/report/reproducer/recording.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/report/reproducer/c_text.h"
#include "engine/report/reproducer/checks.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/steps/rules.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MOST_CALLS = 500000,
    PROGRESS_MS = 1000,
    MOST_PROCESSES = 30, /* each has a bit */
};

static void free_call(struct heard_call *call)
{
    json_object_put(call->before);
    json_object_put(call->after);
    json_object_put(call->forgotten);
}

static void clear_backlog(struct backlog *backlog)
{
    while (backlog->count)
        free_call(&backlog->calls[--backlog->count]);
}

static void add_serials(json_object **list, const json_object *serials)
{
    for (size_t i = 0; i < json_count(serials); i++) {
        if (!*list)
            *list = json_object_new_array();
        json_object_array_add(*list, json_object_get(json_object_array_get_idx(serials, i)));
    }
}

static void drop_last(struct backlog *backlog)
{
    add_serials(&backlog->forgotten, backlog->calls[backlog->count - 1].forgotten);
    free_call(&backlog->calls[--backlog->count]);
}

/* Of the polls of a wait, only the last is kept. */
static void hear_call(struct recording *recording, struct backlog *backlog, json_object *event)
{
    const struct heard_call *last = backlog->count ? &backlog->calls[backlog->count - 1] : NULL;

    if (last && is_quiet(last, "idle") && !json_text_at(event, "quiet") &&
        json_object_equal(json_object_object_get(last->before, "function"),
                          json_object_object_get(event, "function")))
        drop_last(backlog);
    else if (!json_text_at(event, "quiet") && ++recording->call_count > MOST_CALLS)
        program_refuse(&recording->program, "it makes more than %d calls", MOST_CALLS);
    add_serials(&backlog->forgotten, json_object_object_get(event, "forgotten"));
    backlog->calls = xrealloc(backlog->calls, backlog->count + 1, sizeof(*backlog->calls));
    backlog->calls[backlog->count++] =
        (struct heard_call){json_object_get(event), NULL, backlog->forgotten};
    backlog->forgotten = NULL;
}

static void hear_return(struct backlog *backlog, json_object *event)
{
    if (!backlog->count || backlog->calls[backlog->count - 1].after)
        return;
    backlog->calls[backlog->count - 1].after = json_object_get(event);
    if (is_quiet(&backlog->calls[backlog->count - 1], "background"))
        drop_last(backlog);
}

static void write_backlog(struct backlog *backlog, struct call_writer *writer)
{
    for (size_t i = 0; i < backlog->count; i++)
        write_call(writer, &backlog->calls[i]);
    finish_calls(writer);
    clear_backlog(backlog);
}

/* Peers go through a stage together. It is one block, and the first that goes wrong is the last. */
static void write_stage(struct recording *recording, size_t peer, const char *title,
                        const char *operation)
{
    struct program *program = &recording->program;
    struct backlog *backlog = &recording->backlogs[peer];
    struct block *block = program->block_count ? program->blocks[program->block_count - 1] : NULL;
    struct call_writer writer = {0};

    if (!block || !same_text(block->title, title) || block->place.file) {
        if (recording->teardown_is_over)
            return;
        block = program_add_block(program, title, operation);
    }
    block->is_setup = same_text(operation, "begin");
    for (size_t i = backlog->count; !block->is_setup && i-- > 0;)
        if (json_text_at(backlog->calls[i].after, "errno"))
            writer.deciding = &backlog->calls[i];
    writer.part = block_add_part(program, block, peer);
    write_backlog(backlog, &writer);
    recording->teardown_is_over |= writer.deciding || block->is_unfinished;
}

static void end_stage(struct recording *recording, size_t peer)
{
    struct backlog *backlog = &recording->backlogs[peer];

    if (backlog->stage)
        write_stage(recording, peer, backlog->stage, "teardown");
    backlog->stage = NULL;
    clear_backlog(backlog);
}

static void hear_stage(struct recording *recording, size_t peer, const char *name)
{
    if (same_text(name, "begin")) {
        write_stage(recording, peer, "open the target", "begin");
        return;
    }
    const char *title = arena_printf(&recording->program.arena, "teardown: %s", name);

    /* When one peer begins a stage, all have ended the one before. */
    for (size_t i = 0; i < recording->program.peer_count; i++)
        if (!recording->backlogs[i].stage || !same_text(recording->backlogs[i].stage, title))
            end_stage(recording, i);
    recording->backlogs[peer].stage = title;
}

static void hear(struct recorder *recorder, size_t peer, json_object *event)
{
    struct recording *recording = (struct recording *)recorder;
    struct program *program = &recording->program;
    const char *kind = json_text_at(event, "event"), *text = json_text_at(event, "text");

    if (program->refusal)
        return;
    if (json_object_object_get(event, "thread"))
        program_refuse(program, "it runs steps on several threads");
    else if (same_text(kind, "call"))
        hear_call(recording, &recording->backlogs[peer], event);
    else if (same_text(kind, "return"))
        hear_return(&recording->backlogs[peer], event);
    else if (same_text(kind, "stage") && text)
        hear_stage(recording, peer, text);
    else if (same_text(kind, "rules") && text && !*text)
        program_refuse(program, "its driver has no rules for writing C");
    else if (same_text(kind, "rules") && text && !program->rules.count)
        c_rules_read(&program->rules, &program->arena, text);
}

static void begin_step(struct recorder *recorder)
{
    struct recording *recording = (struct recording *)recorder;

    for (size_t peer = 0; peer < recording->program.peer_count; peer++)
        clear_backlog(&recording->backlogs[peer]);
}

static void read_settings(struct recording *recording, struct translator *translator)
{
    struct program *program = &recording->program;
    struct case_settings settings = {0};

    if (!rules_settings(&translator->scope, &settings))
        program_refuse(program, "its settings cannot be read");
    recording->timeout = settings.timeout;
    recording->variables = settings.workers ? value_copy(&program->arena, settings.workers) : NULL;
    for (size_t peer = 0; settings.workers && peer < settings.workers->count; peer++)
        if (map_get(settings.workers->items[peer], "wrap"))
            program_refuse(program, "its peers start under another command");
}

static struct open_loop *new_loop(struct translator *translator, const struct value *step,
                                  const char *key)
{
    struct program *program = translator->part->program;
    struct open_loop *loop = arena_alloc(&program->arena, 1, sizeof(*loop));
    const char *limit = map_get(step, "within") ? "within" : "duration";
    const struct value *rounds =
        convert_key(&translator->scope, "repeat", FIELD_INTEGER, map_get(step, "repeat"));
    const struct value *time = map_get(step, limit) ? convert_key(&translator->scope, limit,
                                                                  FIELD_TIME, map_get(step, limit))
                                                    : NULL;

    *loop = (struct open_loop){
        arena_strdup(&program->arena, key), rounds ? (uint64_t)rounds->integer : UINT64_MAX,
        time ? (int64_t)((double)time->integer * program->time_scale) / NS_PER_MS : -1,
        map_get(step, "within") != NULL};
    return loop;
}

/* Tells one run of a loop from any other: by where it stands, and the rounds of those around it. */
static const char *loop_key(struct arena *arena, const struct position *position,
                            const struct loop *loop)
{
    struct buffer key = {0};

    for (; position; position = position->outer)
        buffer_printf(&key, "%zu.", position->index);
    for (loop = loop->outer; loop; loop = loop->outer)
        buffer_printf(&key, " %s", value_text(arena, loop->round));
    return buffer_move(&key, arena);
}

static void join_loop(struct recording *recording, struct translator *translator,
                      const struct position *position, const struct loop *loop)
{
    const struct value *step = position->items->items[position->index];
    struct block *block = translator->part->block;
    const char *key = loop_key(translator->scope.arena, position, loop);

    if (block->loop)
        program_refuse(&recording->program, "it has an `until` inside another");
    if (!recording->loop || !same_text(recording->loop->key, key))
        recording->loop = new_loop(translator, step, key);
    block->loop = recording->loop;
    block->round = (uint64_t)loop->round->integer;
}

/* Until its results exist, an `until` reads unknown names. */
static bool rests_on_results(struct translator *translator, const struct value *until)
{
    return until &&
           (!is_constant_condition(translator, until) || !condition_code(translator, until));
}

/* The step must run under each `when` around it, and repeat under an `until`, that reads results.
 */
static const struct value *follow_control(struct recording *recording,
                                          struct translator *translator, const struct walk *walk)
{
    const struct loop *loop = walk->scope->loop;
    const struct value *until = NULL;
    const char *guard = "1";

    for (const struct position *at = walk->position; at; at = at->outer) {
        const struct value *step =
            at->items->kind == VALUE_LIST ? at->items->items[at->index] : NULL;
        const struct value *when = map_get(step, "when");
        const char *code =
            is_constant_condition(translator, when) ? NULL : condition_code(translator, when);

        if (code && !same_text(code, "0"))
            guard = joined_code(translator, guard, "&&", code);
        if (at == walk->position || !map_get(step, "repeat") || !loop)
            continue;
        if (rests_on_results(translator, map_get(step, "until"))) {
            join_loop(recording, translator, at, loop);
            until = map_get(step, "until");
        }
        loop = loop->outer;
    }
    translator->part->block->guard = same_text(guard, "1") ? NULL : guard;
    return until;
}

static bool has_error(const struct reply *reply)
{
    const struct value *error = reply ? map_get(reply->result, "errno") : NULL;

    return error && error->integer;
}

/* With no result, the step may have been retrying its last call when it was stopped. */
static const struct heard_call *deciding_call(const struct backlog *backlog,
                                              const struct reply *reply, size_t peer)
{
    const struct heard_call *failed = last_failed_call(backlog->calls, backlog->count);

    if (!reply)
        return failed == &backlog->calls[backlog->count - 1] ? failed : NULL;
    return has_error(reply) && reply->peer == (int)peer ? failed : NULL;
}

static bool must_make_calls(const struct action *action)
{
    return action->kind == ACTION_CREATE ||
           (action->kind == ACTION_OPERATION && !action->end_count);
}

static void write_part(struct recording *recording, struct translator *translator,
                       const struct watched_step *step)
{
    struct part *part = translator->part;
    struct backlog *backlog = &recording->backlogs[part->peer];
    const struct action *action = step->action;
    const bool had_calls = backlog->count;
    struct call_writer writer = {
        part, allows_errors(translator, step->expect) ? ERROR_IS_KEPT : EACH_SUCCEEDS,
        .deciding = had_calls ? deciding_call(backlog, step->reply, part->peer) : NULL};

    /* The peer was lost while it made progress, so the step has no call and no result to check. */
    if (!step->reply && backlog->count == 1 && is_quiet(backlog->calls, "background")) {
        part_add(part, "RETRY_WHILE(result, %d, 1); /* only progress */", PROGRESS_MS);
        part->end = part_add_place(part);
        clear_backlog(backlog);
        return;
    }
    write_backlog(backlog, &writer);
    if (!had_calls && !writer.by_rule && must_make_calls(action))
        program_refuse(part->program, "`%s` is not done by the library", action->title);
    if (has_error(step->reply) && step->reply->peer == (int)part->peer && !writer.by_rule &&
        !writer.is_past_failure)
        program_refuse(part->program, "the error of `%s` comes from no call", action->title);
    if (action->end_count && writer.demand == ERROR_IS_KEPT)
        program_refuse(part->program, "either end of `%s` may be the one to fail", action->title);
    words_add(&part->program->arena, &part->block->checks, "errno is ");
    if (!action->end_count && action->results)
        write_expectations(translator, step->expect,
                           writer.by_rule || writer.demand == ERROR_IS_KEPT);
}

static bool has_end(const struct action *action, size_t peer)
{
    for (size_t i = 0; i < action->end_count; i++)
        if (action->ends[i].peer == (int)peer)
            return true;
    return false;
}

/* An end that gives the other something to use is written first: the one that listens. */
static void write_ends(struct recording *recording, struct translator *translator,
                       const struct watched_step *step)
{
    struct block *block = translator->part->block;

    write_part(recording, translator, step);
    for (size_t peer = 0; peer < recording->program.peer_count; peer++) {
        if (peer == block->parts[0]->peer || !has_end(step->action, peer))
            continue;
        translator->part = block_add_part(&recording->program, block, peer);
        write_part(recording, translator, step);
    }
}

/* The items of an array have one title, so that they fold into a loop. */
static const char *plain_title(struct arena *arena, const char *title)
{
    const char *dot = strrchr(title, '.');

    return dot && isdigit((unsigned char)dot[1]) ? arena_copy(arena, title, (size_t)(dot - title))
                                                 : title;
}

static struct block *new_block(struct program *program, const struct action *action)
{
    const char *operation = action->operation ? action->operation->name
                            : action->type    ? action->type->name
                            : action->kind == ACTION_DESTROY
                                ? "destroy"
                                : arena_strdup(&program->arena, action->title);
    struct block *block =
        program_add_block(program, plain_title(&program->arena, action->title), operation);
    const char *refusal =
        c_rule_text(&program->rules, "refuse", arena_printf(&program->arena, "%s:", operation));

    block->place = action->place;
    block->args = action->args;
    block->arg_table = action->operation ? &action->operation->args
                       : action->type    ? &action->type->args
                                         : NULL;
    block->results = action->results;
    block->end_count = action->end_count;
    block->is_setup = action->type != NULL;
    if (refusal)
        program_refuse(program, "%s", refusal);
    if (action->kind == ACTION_KILL || action->kind == ACTION_RESTART)
        program_refuse(program, "`%s` acts on a whole peer", action->title);
    return block;
}

/* The first peer decides whether a loop goes on. */
static void write_until(struct part *part, const struct scope *scope, const struct value *until)
{
    struct part first = {part->program, .block = &(struct block){.operation = "repeat"}};
    struct translator translator;

    translator_begin(&translator, &first, scope);
    part->block->until = condition_code(&translator, until);
    translator_end(&translator);
}

static void end_step(struct recorder *recorder, const struct watched_step *step)
{
    struct recording *recording = (struct recording *)recorder;
    struct program *program = &recording->program;
    const struct action *action = step->action;
    struct scope *scope = step->walk->scope;
    struct translator translator;

    if (program->refusal)
        return;
    struct block *block = new_block(program, action);
    const int peer = action->end_count ? action->ends[1].peer : action->peer;

    translator_begin(&translator, block_add_part(program, block, peer > 0 ? (size_t)peer : 0),
                     scope);
    if (!recording->timeout)
        read_settings(recording, &translator);
    const struct value *until = follow_control(recording, &translator, step->walk);

    translator.results = action->kind == ACTION_ASSERT ? NULL : action->results;
    translator.scope.result = translator.result = step->reply ? step->reply->result : NULL;
    if (action->kind == ACTION_ASSERT)
        write_assertion(&translator, action->args);
    else if (!program->refusal)
        write_ends(recording, &translator, step);
    if (action->as && action->kind == ACTION_OPERATION)
        name_results(block->parts[0], action->as->text);
    if (until && !program->refusal)
        write_until(block->parts[0], scope, until);
    block->args = NULL;
    recording->step_count = program->block_count;
    translator_end(&translator);
}

void recording_begin(struct recording *recording, const struct test *test, double time_scale)
{
    const size_t count = test_peer_count(test);
    struct program *program = &recording->program;

    *recording = (struct recording){{begin_step, hear, end_step},
                                    {.peer_count = count, .time_scale = time_scale},
                                    .backlogs = xcalloc(count, sizeof(*recording->backlogs))};
    program->peer_names = arena_alloc(&program->arena, count, sizeof(*program->peer_names));
    for (size_t peer = 0; peer < count; peer++) {
        const char *given = test_peer_name(test, peer);
        char *name = arena_printf(&program->arena, "ON_%s",
                                  c_identifier(&program->arena, given ? given : "peer"));

        for (char *at = name; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        if (*program_entry(program, "peer %s", name))
            name = arena_printf(&program->arena, "%s_%zu", name, peer);
        program->peer_names[peer] = *program_entry(program, "peer %s", name) = name;
    }
    if (count > MOST_PROCESSES)
        program_refuse(program, "it has more than %d peers", MOST_PROCESSES);
}

void recording_end(struct recording *recording)
{
    for (size_t peer = 0; peer < recording->program.peer_count && !recording->program.refusal;
         peer++)
        end_stage(recording, peer);
}

void recording_free(struct recording *recording)
{
    for (size_t peer = 0; peer < recording->program.peer_count; peer++) {
        clear_backlog(&recording->backlogs[peer]);
        free(recording->backlogs[peer].calls);
        json_object_put(recording->backlogs[peer].forgotten);
    }
    free(recording->backlogs);
    program_free(&recording->program);
}
