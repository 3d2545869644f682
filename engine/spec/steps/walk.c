#include "engine/spec/steps/walk.h"

#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/steps/action_walk.h"
#include "engine/spec/steps/carry_out.h"
#include "engine/spec/steps/loop.h"
#include "engine/spec/steps/macro.h"
#include "engine/spec/steps/resolve.h"
#include "engine/spec/steps/rules.h"
#include "engine/spec/steps/threads.h"

/* Macros that each call the next twice would keep a check busy for ever. */
enum {
    MOST_CHECKED_STEPS = 100000
};

static void begin_item(struct walk *walk)
{
    arena_reset(walk->scope->arena);
    walk->scope->steps_begun++;
    walk->position->begun = false;
    walk->position->item = 0;
}

static bool walk_resource(struct walk *walk, const struct value *key, const struct value *form)
{
    struct scope *scope = walk->scope;
    const int peers = (int)test_peer_count(scope->test);
    int only_peer = PEER_NONE;
    bool good = true;
    const char *name;

    if (!scope_split_peer(scope, key, &only_peer, &name))
        return false;
    for (int peer = 0; peer < peers && (good || scope->checking); peer++) {
        if (only_peer != PEER_NONE && only_peer != peer)
            continue;
        begin_item(walk);
        walk->position->peer = peer;
        good &= walk_resource_of(walk, peer, key, name, form);
    }
    return good;
}

bool walk_resources(struct walk *walk)
{
    const struct value *resources = walk->scope->test->resources;
    struct position position = {.items = resources};
    bool good = true;

    walk->position = &position;
    for (; position.index < resources->count && (good || walk->scope->checking); position.index++)
        good &=
            walk_resource(walk, resources->keys[position.index], resources->items[position.index]);
    walk->position = NULL;
    walk->scope->peer = 0;
    return good;
}

bool walk_skips(struct walk *walk, const char **reason)
{
    do {
        if (rules_skip(walk->scope, true, reason))
            return true;
    } while (supply_default(walk));
    return false;
}

static bool walk_list(struct walk *walk, const struct value *steps);

/* To a check a variable is unknown, since a loop or a condition may have changed it. */
static bool set_variable(struct scope *scope, const struct value *name, const struct value *given)
{
    const struct binding *earlier = bindings_find(&scope->bindings, PEER_NONE, name->text);
    const struct value *value = expand(scope, given);

    if (scope->checking && !(earlier && earlier->is_variable) &&
        !scope_check_new_name(scope, PEER_NONE, name->text, name->place))
        return false;
    /* The value may be a part of the one that it replaces. */
    if (value || scope->checking)
        bindings_set(
            bindings_of_variable(&scope->bindings, name->text), PEER_NONE, name->text, NULL,
            scope->checking ? value_unknown(scope->arena, NULL) : value_copy(scope->arena, value))
            ->is_variable = true;
    return value != NULL;
}

static bool walk_let(struct walk *walk, const struct value *step)
{
    const struct value *variables = map_get(step, "let");
    bool good = keys_check(step, "a let", let_keys, NULL, walk->scope->problems);

    for (size_t i = 0; variables->keys && i < variables->count && (good || walk->scope->checking);
         i++) {
        bool is_set;

        do
            is_set = set_variable(walk->scope, variables->keys[i], variables->items[i]);
        while (!is_set && supply_default(walk));
        good &= is_set;
    }
    return good;
}

/* Whatever went wrong inside a macro also says where that was called. */
static void name_caller(struct walk *walk, const struct macro_call *call, size_t problems_before)
{
    struct problems *problems = walk->scope->problems;
    const char *text = macro_call_text(call, walk->scope->arena);

    for (size_t i = problems_before; i < problems->count; i++)
        problems->items[i].text =
            arena_printf(&problems->arena, "%s (%s)", problems->items[i].text, text);
    if (!walk->scope->checking)
        buffer_printf(&walk->callers, "%s%s", walk->callers.length ? "; " : "", text);
}

static bool walk_macro(struct walk *walk, const struct macro_call *call)
{
    struct scope *scope = walk->scope;
    const size_t problems_before = scope->problems->count;

    if (scope->checking && scope->steps_begun > MOST_CHECKED_STEPS) {
        while (call->caller)
            call = call->caller;
        return complain(scope->problems, call->place,
                        "with its macros written out, this test has more than 100,000 steps");
    }
    walk->position->begun = true;
    scope->call = call;
    const bool good = walk_list(walk, map_get(call->macro, "steps"));

    scope->call = call->caller;
    if (!good && !walk->skip && (!scope->checking || scope->steps_begun <= MOST_CHECKED_STEPS))
        name_caller(walk, call, problems_before);
    return good;
}

static bool walk_call(struct walk *walk, const struct value *step)
{
    struct arena arena = {0};
    struct macro_call call;
    bool good;

    do
        good = macro_call_read(walk->scope, step, &arena, &call);
    while (!good && supply_default(walk));
    good = good && (!call.macro || walk_macro(walk, &call));
    arena_free(&arena);
    return good;
}

static bool walk_form(struct walk *walk, const struct value *step)
{
    if (step_is_action(step))
        return walk_operation(walk, step);
    if (map_get(step, "repeat"))
        return walk_loop(walk, step, walk_list);
    if (map_get(step, "let"))
        return walk_let(walk, step);
    if (map_get(step, "call"))
        return walk_call(walk, step);
    if (map_get(step, "together"))
        return walk_together(walk, step, walk_list);
    return map_get(step, "start") ? walk_start(walk, step, walk_list) : walk_join(walk, step);
}

static bool walk_step(struct walk *walk, const struct value *step)
{
    struct scope *scope = walk->scope;
    const struct value *when = map_get(step, "when");

    while (!start_on_peer(scope, step))
        if (!supply_default(walk))
            return false;
    if (when && !key_check_shape(key_find(step_keys, "when"), when, scope->problems))
        return false;
    const enum truth runs = walk_condition(walk, when);

    if (!scope_is_abstract(scope) && (runs == TRUTH_FALSE || runs == TRUTH_ERROR))
        return runs == TRUTH_FALSE;
    const bool in_doubt = scope->checking && (runs != TRUTH_TRUE || map_get(step, "repeat"));

    scope->doubts += in_doubt;
    const bool good = walk_form(walk, step);

    scope->doubts -= in_doubt;
    return good && runs != TRUTH_ERROR;
}

static bool walk_list(struct walk *walk, const struct value *steps)
{
    struct scope *scope = walk->scope;
    struct position position = {.outer = walk->position, .items = steps, .call = scope->call};
    bool good = true;

    walk->position = &position;
    for (; position.index < steps->count && (good || scope->checking); position.index++) {
        begin_item(walk);
        good &= walk_step(walk, steps->items[position.index]);
        scope->peer = 0;
    }
    walk->position = position.outer;
    return good;
}

bool walk_steps(struct walk *walk)
{
    return walk_end_threads(walk, walk_list(walk, walk->scope->test->steps));
}
