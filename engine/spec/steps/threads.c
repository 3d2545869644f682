#include "engine/spec/steps/threads.h"

#include "engine/base/text.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/name.h"
#include "engine/spec/steps/carry_out.h"
#include "engine/spec/steps/macro.h"
#include "engine/spec/steps/thread_names.h"

#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

struct thread_walk {
    struct branch branch; /* first, so that the two pointers convert */
    struct walk walk;
    struct scope scope;
    struct arena scratch;
    struct missing_default missing;
    struct value number;
    const struct value *steps;
    step_walker *walk_body;
};

/* The threads of one step. */
struct spawned {
    struct spawned *next;
    struct arena arena;
    const char *name; /* of a `start`; NULL if a check cannot tell it */
    struct place place;
    struct thread_walk *threads;
    size_t count;
    struct team *team;
    struct ending ending;
    bool in_doubt; /* a check cannot tell whether it is running */
};

/* A thread in the background may outlast the loops and the macros around its `start`. */
static const struct loop *copy_loops(struct arena *arena, const struct loop *loop)
{
    struct loop *copy = loop ? arena_alloc(arena, 1, sizeof(*copy)) : NULL;

    if (copy)
        *copy = (struct loop){copy_loops(arena, loop->outer), loop->alias,
                              .round = value_copy(arena, loop->round)};
    return copy;
}

static const struct macro_call *copy_calls(struct arena *arena, const struct macro_call *call)
{
    struct macro_call *copy = call ? arena_alloc(arena, 1, sizeof(*copy)) : NULL;

    if (copy)
        *copy = (struct macro_call){copy_calls(arena, call->caller), call->name, call->place,
                                    call->macro, value_copy(arena, call->args)};
    return copy;
}

static bool run_thread(struct branch *branch)
{
    struct thread_walk *thread = (struct thread_walk *)branch;
    struct walk *walk = &thread->walk;
    const bool went_well = thread->walk_body(walk, thread->steps);

    return walk_end_threads(walk, went_well || (walk->ending && walk->ending->is_early));
}

static struct spawned *new_spawned(const struct value *step, size_t count)
{
    struct spawned *spawned = xcalloc(1, sizeof(*spawned));

    spawned->place = step->place;
    spawned->count = count;
    spawned->threads = arena_alloc(&spawned->arena, count, sizeof(*spawned->threads));
    return spawned;
}

static void free_spawned(struct spawned *spawned)
{
    for (size_t i = 0; i < spawned->count; i++) {
        bindings_free(&spawned->threads[i].scope.bindings);
        arena_free(&spawned->threads[i].scratch);
        buffer_free(&spawned->threads[i].walk.callers);
    }
    arena_free(&spawned->ending.arena);
    arena_free(&spawned->arena);
    free(spawned);
}

/* `label` is its number, or its name. */
static void open_thread(struct walk *walk, struct spawned *spawned, struct thread_walk *thread,
                        const char *label)
{
    struct arena *arena = &spawned->arena;
    struct scope *outer = walk->scope, *scope = &thread->scope;
    struct buffer origin = {0};

    *scope = *outer;
    scope->arena = &thread->scratch;
    scope->missing = outer->missing ? &thread->missing : NULL;
    scope->peer = 0;
    scope->bindings = (struct bindings){.outer = &outer->bindings};
    scope->loop = copy_loops(arena, outer->loop);
    scope->call = copy_calls(arena, outer->call);
    scope->thread_suffix =
        arena_printf(arena, "%s@%s", outer->thread_suffix ? outer->thread_suffix : "", label);
    thread->walk = (struct walk){
        .scope = scope,
        .thread_name = arena_printf(arena, "thread %s%s%s", label, walk->thread_name ? " of " : "",
                                    walk->thread_name ? walk->thread_name : ""),
        .crowd = walk->crowd,
        .is_copy = walk->is_copy};
    buffer_printf(&origin, "in %s", thread->walk.thread_name);
    for (const struct macro_call *call = outer->call; call; call = call->caller)
        buffer_printf(&origin, "; %s", macro_call_text(call, outer->arena));
    thread->branch = (struct branch){&thread->walk, buffer_move(&origin, arena), run_thread};
}

static bool launch(struct walk *walk, struct spawned *spawned)
{
    struct scope *scope = walk->scope;
    struct branch **branches =
        arena_alloc(&spawned->arena, spawned->count, sizeof(struct branch *));
    bool good = true;

    walk->position->begun = true;
    for (size_t i = 0; i < spawned->count; i++) {
        struct thread_walk *thread = &spawned->threads[i];

        branches[i] = &thread->branch;
        if (!scope->checking)
            continue;
        thread->scope.steps_begun = scope->steps_begun;
        good &= run_thread(branches[i]);
        scope->steps_begun = thread->scope.steps_begun;
        scope->axes_read |= thread->scope.axes_read;
    }
    if (scope->checking)
        return good;
    scope->bindings.is_shared = true;
    spawned->team =
        walk->performer->spawn(walk->performer, spawned->place, branches, spawned->count);
    return spawned->team != NULL;
}

static bool await(struct walk *walk, const struct spawned *spawned, bool abandon)
{
    return !spawned->team || walk->performer->await(walk->performer, spawned->team, abandon);
}

static bool check_lists(struct scope *scope, const struct value *step)
{
    const struct value *lists = map_get(step, "together");

    if (map_get(step, "steps"))
        return complain(scope->problems, map_get(step, "steps")->place,
                        "give 'together' a number and 'steps', or a list of steps for each thread");
    for (size_t i = 0; i < lists->count; i++) {
        if (lists->items[i]->kind != VALUE_LIST || !lists->items[i]->count)
            return complain(scope->problems, lists->items[i]->place,
                            "each item of 'together' must be a list of steps, as in '- - STEP'");
        if (!key_check_shape(key_find(together_keys, "steps"), lists->items[i], scope->problems))
            return false;
    }
    return true;
}

/* Gives the number of threads, which a check may not know. */
static const struct value *read_together(struct walk *walk, const struct value *step)
{
    struct scope *scope = walk->scope;
    const struct value *given = map_get(step, "together"), *count;

    if (!keys_check(step, "a together", together_keys, NULL, scope->problems))
        return NULL;
    if (given->kind == VALUE_LIST)
        count = check_lists(scope, step)
                    ? value_of_integer(scope->arena, VALUE_INTEGER, given->count)
                    : NULL;
    else if (items_count(map_get(step, "steps")))
        count = convert_key(scope, "together", FIELD_INTEGER, given);
    else
        return complain(scope->problems, step->place, "these threads have no steps") ? given : NULL;
    if (!count || count->kind == VALUE_UNKNOWN ||
        (count->integer >= 1 && count->integer * MAX(walk->crowd, 1) <= MOST_THREADS))
        return count;
    complain(scope->problems, given->place, "'together' must have from 1 to %d threads%s",
             MOST_THREADS, walk->crowd > 1 ? ", counting those of the 'together' around it" : "");
    return NULL;
}

bool walk_together(struct walk *walk, const struct value *step, step_walker *walk_body)
{
    struct scope *scope = walk->scope;
    const struct value *lists = map_get(step, "together"), *count;

    while (!(count = read_together(walk, step)))
        if (!supply_default(walk))
            return false;
    const bool are_copies = lists->kind != VALUE_LIST, is_sample = are_copies && scope->checking;
    const uint64_t total =
        count->kind == VALUE_UNKNOWN ? INSTANCES_UNKNOWN : (uint64_t)count->integer;
    struct spawned *spawned = new_spawned(step, is_sample ? 1 : total);

    for (size_t i = 0; i < spawned->count; i++) {
        struct thread_walk *thread = &spawned->threads[i];

        open_thread(walk, spawned, thread, arena_printf(scope->arena, "%zu", i));
        thread->number =
            (struct value){.kind = is_sample ? VALUE_UNKNOWN : VALUE_INTEGER, .integer = i};
        thread->scope.thread = &thread->number;
        thread->steps = are_copies ? map_get(step, "steps") : lists->items[i];
        thread->walk_body = walk_body;
        thread->walk.position = walk->position;
        thread->walk.is_copy |= are_copies;
        if (is_sample && total != INSTANCES_UNKNOWN)
            thread->walk.crowd = MAX(walk->crowd, 1) * total;
    }
    const bool good = launch(walk, spawned) && await(walk, spawned, false);

    for (size_t i = 0; i < spawned->count; i++) {
        if (are_copies)
            thread_names_hand_over_item(scope, &spawned->threads[i].scope, i, total);
        else
            thread_names_hand_over(scope, &spawned->threads[i].scope, false);
    }
    free_spawned(spawned);
    return good;
}

/* `*name` is NULL if a check cannot tell it. */
static bool read_name(struct walk *walk, const struct value *step, const char *key,
                      const char **name)
{
    struct scope *scope = walk->scope;
    const struct value *value;

    while (!(value = convert_key(scope, key, FIELD_TEXT, map_get(step, key))))
        if (!supply_default(walk))
            return false;
    *name = value->kind == VALUE_UNKNOWN ? NULL : value->text;
    return !*name || is_name(*name) ||
           complain(scope->problems, map_get(step, key)->place,
                    "'%s' cannot be a name: use letters, digits and '_', and no keyword", *name);
}

static struct spawned *find_started(const struct walk *walk, const char *name)
{
    struct spawned *spawned = walk->started;

    while (spawned &&
           !(name && spawned->name ? same_text(spawned->name, name) : name == spawned->name))
        spawned = spawned->next;
    return spawned;
}

/* Whether these steps, or macros, have a `join` with `expect` that may be this thread's. */
static bool expects_of(const struct value *value, const char *name)
{
    const struct value *joined = map_get(value, "join");

    if (joined && joined->text && map_get(value, "expect"))
        return joined->has_dollar || same_text(joined->text, name);
    for (size_t i = 0; value && value_is_collection(value) && i < value->count; i++)
        if (expects_of(value->items[i], name))
            return true;
    return false;
}

bool walk_start(struct walk *walk, const struct value *step, step_walker *walk_body)
{
    struct scope *scope = walk->scope;
    const char *name;

    if (!keys_check(step, "a start", start_keys, NULL, scope->problems) ||
        !read_name(walk, step, "start", &name))
        return false;
    const struct spawned *earlier = name ? find_started(walk, name) : NULL;

    if (!map_get(step, "steps")->count)
        return complain(scope->problems, step->place, "this thread has no steps");
    if (earlier && !earlier->in_doubt && !scope->doubts)
        return complain(scope->problems, step->place,
                        "'%s' was started on line %u, and has not been joined", name,
                        earlier->place.line);
    struct spawned *spawned = new_spawned(step, 1);
    struct thread_walk *thread = spawned->threads;

    spawned->name = name ? arena_strdup(&spawned->arena, name) : NULL;
    spawned->in_doubt = scope->doubts > 0;
    spawned->ending.is_awaited =
        name && !scope->checking &&
        (expects_of(scope->test->steps, name) || expects_of(scope->test->spec->macros, name));
    open_thread(walk, spawned, thread, name ? name : UNKNOWN_INDEX);
    thread->steps = map_get(step, "steps");
    thread->walk_body = walk_body;
    thread->walk.ending = &spawned->ending;
    LL_PREPEND(walk->started, spawned);
    return launch(walk, spawned);
}

static bool name_ending(struct scope *scope, const struct value *step, const struct value *result)
{
    const struct value *as = map_get(step, "as");

    if (!as)
        return true;
    const struct binding *earlier = bindings_find(&scope->bindings, PEER_NONE, as->text);

    if (scope->checking && !(earlier && same_place(earlier->place, as->place)) &&
        !scope_check_new_name(scope, PEER_NONE, as->text, as->place))
        return false;
    bindings_set(&scope->bindings, PEER_NONE, as->text, NULL, result)->place = as->place;
    return true;
}

static bool judge_ending(struct walk *walk, const struct value *step, const struct spawned *spawned)
{
    const struct ending *ending = &spawned->ending;
    const struct value *expect = map_get(step, "expect");

    if (!ending->reply.result)
        return (!expect && !map_get(step, "as")) ||
               complain(walk->scope->problems, step->place,
                        "this thread has no step with a result for 'expect' or 'as'");
    if (!name_ending(walk->scope, step, ending->reply.result))
        return false;
    if ((!expect && !ending->is_early) ||
        judge_reply(walk, &ending->action, expect, &ending->reply))
        return true;
    if (!walk->scope->checking)
        buffer_printf(&walk->callers, "in %s, joined at %s:%u", spawned->threads->walk.thread_name,
                      step->place.file, step->place.line);
    return false;
}

static bool complain_of_name(struct walk *walk, const struct value *step, const char *name)
{
    struct suggestion suggestion = {.word = name};

    for (const struct spawned *spawned = walk->started; spawned; spawned = spawned->next)
        suggest(&suggestion, spawned->name);
    return complain(walk->scope->problems, map_get(step, "join")->place,
                    "no thread '%s' is running that %s has started%s", name,
                    walk->thread_name ? "this thread" : "the test",
                    suggestion_text(&suggestion, walk->scope->arena));
}

bool walk_join(struct walk *walk, const struct value *step)
{
    struct scope *scope = walk->scope;
    const char *name;

    if (!keys_check(step, "a join", join_keys, NULL, scope->problems) ||
        !read_name(walk, step, "join", &name))
        return false;
    struct spawned *spawned = find_started(walk, name);

    if (!spawned && !(spawned = name ? find_started(walk, NULL) : walk->started))
        return complain_of_name(walk, step, name ? name : map_get(step, "join")->text);
    const bool is_certain = name && spawned->name && !scope->doubts;
    const bool good = await(walk, spawned, false) &&
                      thread_names_hand_over(scope, &spawned->threads->scope, true) &&
                      judge_ending(walk, step, spawned);

    spawned->in_doubt = true;
    if (is_certain) {
        LL_DELETE(walk->started, spawned);
        free_spawned(spawned);
    }
    return good;
}

bool walk_end_threads(struct walk *walk, bool went_well)
{
    struct scope *scope = walk->scope;
    const bool is_left = walk->started && !scope->checking;

    for (struct spawned *spawned; (spawned = walk->started); free_spawned(spawned)) {
        walk->started = spawned->next;
        if (went_well && is_left)
            complain(scope->problems, spawned->place, "the thread '%s' is never joined",
                     spawned->name);
        if (spawned->ending.is_early && !went_well)
            buffer_printf(&walk->callers, "%s%s had ended early, at %s:%u",
                          walk->callers.length ? "; " : "", spawned->threads->walk.thread_name,
                          spawned->ending.action.place.file, spawned->ending.action.place.line);
        await(walk, spawned, true);
    }
    return went_well && !is_left;
}
