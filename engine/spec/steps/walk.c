#include "engine/spec/steps/walk.h"

#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/vacuous.h"
#include "engine/spec/steps/expect.h"
#include "engine/spec/steps/resolve.h"
#include "engine/spec/steps/rules.h"

#include <string.h>

static const char *why_unsupported(struct scope *scope, const struct action *action,
                                   const struct reply *reply)
{
    const struct value *error = map_get(reply->result, "errno");
    const struct value *message = map_get(reply->result, "message");

    if (reply->unsupported || !action->optional || !error || !message)
        return reply->unsupported;
    const char *name = value_text(scope->arena, error);

    return strcmp(name, "EOPNOTSUPP") == 0 || strcmp(name, "ENOSYS") == 0 ? message->text : NULL;
}

static bool report_mismatches(struct walk *walk, const struct action *action,
                              const struct reply *reply, const struct judgement *judgement)
{
    struct scope *scope = walk->scope;
    struct performer *performer = walk->performer;

    if (scope->checking || !judgement->count)
        return true;
    const char *title = title_on_peer(scope, action->title, reply->peer);
    const struct value *message = map_get(reply->result, "message");
    const char *unsupported = why_unsupported(scope, action, reply);

    if (unsupported && judgement->wanted_success) {
        performer->unsupported(performer, action->place,
                               arena_printf(scope->arena, "%s: %s", title, unsupported));
        return false;
    }
    for (size_t i = 0; i < judgement->count; i++)
        performer->fail(performer, action->place,
                        arena_printf(scope->arena, "%s: %s", title, judgement->mismatches[i]),
                        message && *message->text ? message->text : NULL);
    return false;
}

static bool make_default(struct walk *walk, const struct missing_default *missing)
{
    struct scope *scope = walk->scope;
    const struct action action = {.kind = ACTION_DEFAULT,
                                  .peer = missing->peer,
                                  .place = missing->place,
                                  .title =
                                      arena_printf(scope->arena, "create %s", missing->type->name),
                                  .type = missing->type,
                                  .resource = missing->type->name,
                                  .results = &missing->type->results};
    struct reply reply = {.peer = action.peer};
    struct judgement judgement = {0};

    return walk->performer->perform(walk->performer, &action, &reply) &&
           judge_result(scope, &action, NULL, reply.result, &judgement) &&
           report_mismatches(walk, &action, &reply, &judgement);
}

/*
 * After an evaluation that failed: if it lacked a default, makes that in a step of its own. True if
 * the evaluation is to be tried again.
 */
static bool supply_default(struct walk *walk)
{
    struct missing_default *slot = walk->scope->missing;

    if (!slot || !slot->type)
        return false;
    const struct missing_default missing = *slot;

    slot->type = NULL;
    return make_default(walk, &missing);
}

static enum truth walk_condition(struct walk *walk, const struct value *text)
{
    enum truth truth;

    do
        truth = condition(walk->scope, text);
    while (truth == TRUTH_ERROR && supply_default(walk));
    return truth;
}

static bool judge(struct walk *walk, const struct action *action, const struct value *expect,
                  const struct reply *reply)
{
    do {
        struct judgement judgement = {0};

        if (action->kind == ACTION_ASSERT
                ? judge_assertion(walk->scope, action->args, &judgement)
                : judge_result(walk->scope, action, expect, reply->result, &judgement))
            return report_mismatches(walk, action, reply, &judgement);
    } while (supply_default(walk));
    return false;
}

/* `as` names the result, unless the action makes a resource. */
static bool carry_out(struct walk *walk, const struct action *action, const struct value *expect,
                      const struct value *as)
{
    struct scope *scope = walk->scope;
    struct reply reply = {.peer = action->peer};

    walk->position->begun = true;
    if (action->kind == ACTION_ASSERT)
        return judge(walk, action, NULL, &reply);
    if (action->kind == ACTION_SKIP) {
        walk->skip = action->args->text;
        return scope->checking;
    }
    if (scope->checking)
        reply.result = value_unknown(scope->arena, action->results);
    else if (!walk->performer->perform(walk->performer, action, &reply))
        return false;
    if (action->kind == ACTION_CREATE)
        bindings_locate(&scope->bindings, action->peer, action->resource, action->place);
    else if (as && !scope->checking)
        bindings_set(&scope->bindings, PEER_NONE, as->text, NULL, reply.result);
    bool good = true;

    for (const struct reply *each = &reply; each; each = each->next)
        good &= judge(walk, action, expect, each);
    return good;
}

/* Even a faulty step gives its name, so that a check reports the fault once. */
static bool declare(struct scope *scope, const struct action *action, const struct value *name)
{
    const bool is_resource = action->kind == ACTION_CREATE;
    const int peer = is_resource ? action->peer : PEER_NONE;
    const char *own_name = is_resource ? action->resource : name->text;
    const struct type_def *namesake = catalog_type(scope->test->catalog, own_name);

    if (!scope_check_new_name(scope, peer, own_name, name->place))
        return false;
    bindings_set(&scope->bindings, peer, own_name, action->type,
                 value_unknown(scope->arena, action->results));
    if (is_resource && namesake && namesake->has_default && action->type &&
        action->type != namesake)
        return complain(scope->problems, name->place, "'%s' is the name of the peer's default %s",
                        own_name, own_name);
    return true;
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
        struct action action;

        if (only_peer != PEER_NONE && only_peer != peer)
            continue;
        arena_reset(scope->arena);
        walk->position->peer = peer;
        walk->position->begun = false;
        do
            good = action_of_resource(scope, peer, name, form, &action);
        while (!good && supply_default(walk));
        if (scope->checking)
            good &= declare(scope, &action, key);
        good = good && carry_out(walk, &action, NULL, NULL);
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

static enum truth walk_round(struct walk *walk, const struct value *step)
{
    const struct value *until = map_get(step, "until");
    const bool checking = walk->scope->checking;
    const bool good = walk_list(walk, map_get(step, "steps"));

    if (!good && !checking)
        return TRUTH_ERROR;
    const enum truth done = until ? walk_condition(walk, until) : TRUTH_FALSE;

    if (!good || (!checking && !walk->performer->in_time(walk->performer, step->place)))
        return TRUTH_ERROR;
    return done;
}

static bool count_rounds(struct scope *scope, const struct value *step, wide_int *rounds)
{
    const struct value *repeat = map_get(step, "repeat"), *alias = map_get(step, "as");

    if (!keys_check(step, "a loop", loop_keys, NULL, scope->problems))
        return false;
    if (!map_get(step, "steps")->count)
        return complain(scope->problems, step->place, "this loop has no steps");
    if (scope->checking &&
        !scope_check_new_name(scope, PEER_NONE, alias ? alias->text : "i", repeat->place))
        return false;
    const struct value *count = convert_key(scope, "repeat", FIELD_INTEGER, repeat);

    if (!count)
        return false;
    if (!repeat->has_dollar && !count->integer &&
        !vacuous(scope->problems, repeat->place, VACUOUS_NO_ROUNDS, "'repeat'"))
        return false;
    *rounds = scope->checking ? 1 : count->integer;
    return count->integer >= 0 ||
           complain(scope->problems, repeat->place, "repeat cannot be negative");
}

static bool walk_loop(struct walk *walk, const struct value *step)
{
    struct scope *scope = walk->scope;
    const struct value *alias = map_get(step, "as");
    struct value round = {.kind = scope->checking ? VALUE_UNKNOWN : VALUE_INTEGER};
    const struct loop loop = {scope->loop, alias ? alias->text : NULL, &round};
    enum truth done = TRUTH_FALSE;
    wide_int rounds = 0;

    while (!count_rounds(scope, step, &rounds))
        if (!supply_default(walk))
            return false;
    walk->position->begun = true;
    scope->loop = &loop;
    for (; round.integer < rounds && done == TRUTH_FALSE; round.integer++)
        done = walk_round(walk, step);
    scope->loop = loop.outer;
    return done != TRUTH_ERROR;
}

static bool read_optional(struct scope *scope, const struct value *step, struct action *action)
{
    const struct value *given = map_get(step, "optional");
    const struct value *optional = given ? convert_key(scope, "optional", FIELD_BOOL, given) : NULL;

    action->optional = optional && optional->integer;
    return optional || !given;
}

static bool resolve_step(struct walk *walk, const struct value *step, struct action *action)
{
    struct scope *scope = walk->scope;
    const int peer = scope->peer;

    while (!action_of_step(scope, step, action) || !read_optional(scope, step, action)) {
        if (!supply_default(walk))
            return false;
        scope->peer = peer;
    }
    return true;
}

static bool walk_step(struct walk *walk, const struct value *step)
{
    struct scope *scope = walk->scope;
    const struct value *when = map_get(step, "when"), *as = map_get(step, "as");
    struct action action;

    while (!start_on_peer(scope, step))
        if (!supply_default(walk))
            return false;
    if (when && !key_check_shape(key_find(step_keys, "when"), when, scope->problems))
        return false;
    const enum truth runs = walk_condition(walk, when);

    if (!scope_is_abstract(scope) && (runs == TRUTH_FALSE || runs == TRUTH_ERROR))
        return runs == TRUTH_FALSE;
    if (map_get(step, "repeat"))
        return walk_loop(walk, step) && runs != TRUTH_ERROR;
    bool good = resolve_step(walk, step, &action);

    if (scope->checking && as && as->text)
        good &= declare(scope, &action, as);
    return good && carry_out(walk, &action, map_get(step, "expect"), as) && runs != TRUTH_ERROR;
}

static bool walk_list(struct walk *walk, const struct value *steps)
{
    struct scope *scope = walk->scope;
    struct position position = {.outer = walk->position, .items = steps};
    bool good = true;

    walk->position = &position;
    for (; position.index < steps->count && (good || scope->checking); position.index++) {
        arena_reset(scope->arena);
        position.begun = false;
        good &= walk_step(walk, steps->items[position.index]);
        scope->peer = 0;
    }
    walk->position = position.outer;
    return good;
}

bool walk_steps(struct walk *walk)
{
    return walk_list(walk, walk->scope->test->steps);
}
