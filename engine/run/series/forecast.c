#include "engine/run/series/forecast.h"

#include "engine/run/remote/protocol.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/steps/expect.h"
#include "engine/spec/steps/resolve.h"

/* A loop may have no more operations in all its rounds. */
enum {
    MOST_STEPS_BETWEEN = 64
};

const struct value *forecast_origin(const struct walk *walk)
{
    return walk->scope->loop ? walk->position->items->items[walk->position->index] : NULL;
}

static enum truth cannot_tell(void *context, const char *program)
{
    (void)context;
    (void)program;
    return TRUTH_UNKNOWN;
}

void forecast_begin(struct forecast *forecast, const struct walk *walk)
{
    const struct loop *loop = walk->scope->loop;

    *forecast = (struct forecast){.scope = scope_aside(walk->scope, &forecast->ignored),
                                  .steps = walk->position->items,
                                  .index = walk->position->index,
                                  .loop = *loop,
                                  .round = *loop->round};
    forecast->loop.round = &forecast->round;
    forecast->scope.loop = &forecast->loop;
    forecast->scope.arena = &forecast->arena;
    forecast->scope.programs.has = cannot_tell;
}

void forecast_end(struct forecast *forecast)
{
    problems_free(&forecast->ignored);
    arena_free(&forecast->arena);
}

const struct value *forecast_step(const struct forecast *forecast)
{
    return forecast->steps->items[forecast->index];
}

static bool is_bound_to(const struct scope *scope, const char *name, const struct value *result)
{
    const struct binding *binding = bindings_find(&scope->bindings, PEER_NONE, name);

    if (!binding || binding->fields->field != result->field)
        return false;
    json_object *old = value_to_json(binding->fields), *new = value_to_json(result);
    const bool is_same = json_object_equal(old, new);

    json_object_put(old);
    json_object_put(new);
    return is_same;
}

bool forecast_passes(struct forecast *forecast, const struct action *action,
                     const struct value *result)
{
    struct scope *scope = &forecast->scope;
    struct judgement judgement = {0};

    return (!action->as || is_bound_to(scope, action->as->text, result)) &&
           judge_result(scope, action, map_get(forecast_step(forecast), "expect"), result,
                        &judgement) &&
           !judgement.count && !forecast->ignored.count;
}

static bool advance(struct forecast *forecast)
{
    arena_reset(&forecast->arena);
    forecast->scope.steps_begun++;
    forecast->scope.peer = 0;
    if (++forecast->index < forecast->steps->count)
        return true;
    forecast->index = 0;
    return forecast->loop.steps == forecast->steps &&
           ++forecast->round.integer < forecast->loop.sure_rounds;
}

static bool holds(struct scope *scope, const struct action *assertion)
{
    struct judgement judgement = {0};

    return judge_assertion(scope, assertion->args, &judgement) && !judgement.count;
}

bool forecast_next(struct forecast *forecast, struct action *action)
{
    struct scope *scope = &forecast->scope;

    for (int passed = 0; passed < MOST_STEPS_BETWEEN && advance(forecast); passed++) {
        const struct value *step = forecast_step(forecast);
        const enum truth runs =
            start_on_peer(scope, step) ? condition(scope, map_get(step, "when")) : TRUTH_ERROR;

        if (runs == TRUTH_FALSE)
            continue;
        if (runs != TRUTH_TRUE || !step_is_action(step) || map_get(step, "optional") ||
            !action_of_step(scope, step, action))
            return false;
        if (action->kind != ACTION_ASSERT || !holds(scope, action))
            return action->kind == ACTION_OPERATION && !forecast->ignored.count;
    }
    return false;
}
