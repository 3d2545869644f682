#include "engine/spec/steps/walk.h"

#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/steps/expect.h"
#include "engine/spec/steps/resolve.h"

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

static bool report_mismatches(struct scope *scope, const struct action *action,
                              const struct reply *reply, const struct judgement *judgement)
{
    struct performer *performer = scope->performer;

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

/* `as` names the result, unless the action makes a resource. */
static bool carry_out(struct scope *scope, const struct action *action, const struct value *expect,
                      const struct value *as)
{
    struct reply reply = {.peer = action->peer};
    struct judgement judgement = {0};

    if (action->kind == ACTION_ASSERT)
        return judge_assertion(scope, action->args, &judgement) &&
               report_mismatches(scope, action, &reply, &judgement);
    if (scope->checking)
        reply.result = value_unknown(scope->arena, action->results);
    else if (!scope->performer->perform(scope->performer, action, &reply))
        return false;
    if (as && !scope->checking && action->kind != ACTION_CREATE)
        scope_bind(scope, PEER_NONE, as->text, NULL, reply.result);
    return judge_result(scope, expect, reply.result, &judgement) &&
           report_mismatches(scope, action, &reply, &judgement);
}

bool walk_make_default(struct scope *scope, const struct resource *resource, struct place place)
{
    const struct action action = {.kind = ACTION_DEFAULT,
                                  .peer = resource->peer,
                                  .place = place,
                                  .title = arena_printf(scope->arena, "create %s", resource->name),
                                  .type = resource->type,
                                  .resource = resource->name,
                                  .results = &resource->type->results};
    const struct value *outer_result = scope->result;
    const bool made = carry_out(scope, &action, NULL, NULL);

    scope->result = outer_result;
    return made;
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
    scope_bind(scope, peer, own_name, action->type, value_unknown(scope->arena, action->results));
    if (is_resource && namesake && namesake->has_default && action->type &&
        action->type != namesake)
        return complain(scope->problems, name->place, "'%s' is the name of the peer's default %s",
                        own_name, own_name);
    return true;
}

static bool walk_resource(struct scope *scope, const struct value *key, const struct value *form)
{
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
        good = action_of_resource(scope, peer, name, form, &action);
        if (scope->checking)
            good &= declare(scope, &action, key);
        good = good && carry_out(scope, &action, NULL, NULL);
    }
    return good;
}

bool walk_resources(struct scope *scope)
{
    const struct value *resources = scope->test->resources;
    bool good = true;

    for (size_t i = 0; i < resources->count && (good || scope->checking); i++)
        good &= walk_resource(scope, resources->keys[i], resources->items[i]);
    scope->peer = 0;
    return good;
}

static bool walk_list(struct scope *scope, const struct value *steps);

static enum truth walk_round(struct scope *scope, const struct value *step)
{
    const struct value *until = map_get(step, "until");
    const bool good = walk_list(scope, map_get(step, "steps"));

    if (!good && !scope->checking)
        return TRUTH_ERROR;
    const enum truth done = until ? condition(scope, until) : TRUTH_FALSE;

    if (!good || (!scope->checking && !scope->performer->in_time(scope->performer, step->place)))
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
    *rounds = scope->checking ? 1 : count->integer;
    return count->integer >= 0 ||
           complain(scope->problems, repeat->place, "repeat cannot be negative");
}

static bool walk_loop(struct scope *scope, const struct value *step)
{
    const struct value *alias = map_get(step, "as");
    struct value round = {.kind = scope->checking ? VALUE_UNKNOWN : VALUE_INTEGER};
    const struct loop loop = {scope->loop, alias ? alias->text : NULL, &round};
    enum truth done = TRUTH_FALSE;
    wide_int rounds = 0;

    if (!count_rounds(scope, step, &rounds))
        return false;
    scope->loop = &loop;
    for (; round.integer < rounds && done == TRUTH_FALSE; round.integer++)
        done = walk_round(scope, step);
    scope->loop = loop.outer;
    return done != TRUTH_ERROR;
}

static bool start_on_peer(struct scope *scope, const struct value *step)
{
    const struct value *peer = map_get(step, "peer");

    return !peer || ((peer = expand(scope, peer)) && scope_find_peer(scope, peer, &scope->peer));
}

static bool read_optional(struct scope *scope, const struct value *step, struct action *action)
{
    const struct value *given = map_get(step, "optional");
    const struct value *optional = given ? convert_key(scope, "optional", FIELD_BOOL, given) : NULL;

    action->optional = optional && optional->integer;
    return optional || !given;
}

static bool walk_step(struct scope *scope, const struct value *step)
{
    const struct value *when = map_get(step, "when"), *as = map_get(step, "as");
    struct action action;

    if (!start_on_peer(scope, step) ||
        (when && !key_check_shape(key_find(step_keys, "when"), when, scope->problems)))
        return false;
    const enum truth runs = condition(scope, when);

    if (!scope_is_abstract(scope) && (runs == TRUTH_FALSE || runs == TRUTH_ERROR))
        return runs == TRUTH_FALSE;
    if (map_get(step, "repeat"))
        return walk_loop(scope, step) && runs != TRUTH_ERROR;
    bool good = action_of_step(scope, step, &action) && read_optional(scope, step, &action);

    if (scope->checking && as && as->text)
        good &= declare(scope, &action, as);
    return good && carry_out(scope, &action, map_get(step, "expect"), as) && runs != TRUTH_ERROR;
}

static bool walk_list(struct scope *scope, const struct value *steps)
{
    bool good = true;

    for (size_t i = 0; i < steps->count && (good || scope->checking); i++) {
        arena_reset(scope->arena);
        good &= walk_step(scope, steps->items[i]);
        scope->peer = 0;
    }
    return good;
}

bool walk_steps(struct scope *scope)
{
    return walk_list(scope, scope->test->steps);
}
