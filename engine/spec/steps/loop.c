#include "engine/spec/steps/loop.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/vacuous.h"
#include "engine/spec/steps/carry_out.h"
#include "engine/spec/steps/expect.h"

struct limits {
    wide_int rounds;
    int64_t time; /* in nanoseconds; negative if there is no limit */
    bool is_wait; /* `until` must come to hold */
};

static bool check_keys(struct scope *scope, const struct value *step)
{
    const struct value *alias = map_get(step, "as"), *within = map_get(step, "within");

    if (!keys_check(step, "a loop", loop_keys, NULL, scope->problems))
        return false;
    if (!map_get(step, "steps")->count)
        return complain(scope->problems, step->place, "this loop has no steps");
    if (within && map_get(step, "duration"))
        return complain(scope->problems, within->place, "give 'duration' or 'within', not both");
    if (within && !map_get(step, "until"))
        return complain(
            scope->problems, within->place,
            "'within' needs an 'until' to wait for; to loop for a time, use 'duration'");
    return !scope->checking || scope_check_new_name(scope, PEER_NONE, alias ? alias->text : "i",
                                                    map_get(step, "repeat")->place);
}

static bool read_rounds(struct scope *scope, const struct value *repeat, struct limits *limits)
{
    const struct value *count = expand(scope, repeat);

    if (count && value_is_text(count) && same_text(count->text, "forever")) {
        limits->rounds = UINT64_MAX;
        return limits->time >= 0 ||
               complain(scope->problems, repeat->place, "'forever' needs 'duration' or 'within'");
    }
    if (!count || !(count = convert_key(scope, "repeat", FIELD_INTEGER, repeat)))
        return false;
    if (!repeat->has_dollar && !count->integer &&
        !vacuous(scope->problems, repeat->place, VACUOUS_NO_ROUNDS, "'repeat'"))
        return false;
    limits->rounds = count->integer;
    return count->integer >= 0 ||
           complain(scope->problems, repeat->place, "repeat cannot be negative");
}

static bool read_limits(struct scope *scope, const struct value *step, struct limits *limits)
{
    const char *key = map_get(step, "within") ? "within" : "duration";
    const struct value *time = map_get(step, key);

    if (!check_keys(scope, step) || (time && !(time = convert_key(scope, key, FIELD_TIME, time))))
        return false;
    *limits = (struct limits){.time = time ? (int64_t)time->integer : -1,
                              .is_wait = map_get(step, "within") != NULL};
    return read_rounds(scope, map_get(step, "repeat"), limits);
}

static enum truth walk_round(struct walk *walk, const struct value *step, step_walker *walk_body)
{
    const struct value *until = map_get(step, "until");
    const bool checking = walk->scope->checking;
    const bool good = walk_body(walk, map_get(step, "steps"));

    if (!good && !checking)
        return TRUTH_ERROR;
    const enum truth done = until ? walk_condition(walk, until) : TRUTH_FALSE;

    if (!good || (!checking && !walk->performer->in_time(walk->performer, step->place)))
        return TRUTH_ERROR;
    return done;
}

static void report_wait(struct walk *walk, const struct value *step, const struct limits *limits)
{
    struct scope *scope = walk->scope;
    const struct value time = {.kind = VALUE_TIME, .integer = limits->time};
    struct judgement judgement = {0};

    judge_assertion(scope, map_get(step, "until"), &judgement);
    walk->performer->fail(walk->performer, step->place,
                          arena_printf(scope->arena, "repeat: 'until' never held within %s: %s",
                                       value_text(scope->arena, &time),
                                       judgement.count ? *judgement.mismatches : "it had no round"),
                          NULL);
}

/* There is always a first round. A wait's last is one that began after its deadline. */
static enum truth walk_rounds(struct walk *walk, const struct value *step, step_walker *walk_body,
                              const struct limits *limits, struct value *round)
{
    const int64_t deadline =
        limits->time < 0
            ? INT64_MAX
            : walk->performer->time_loop(walk->performer, limits->time, limits->is_wait);

    for (; round->integer < limits->rounds; round->integer++) {
        const int64_t start = limits->is_wait ? clock_now() : 0;
        const enum truth done = walk_round(walk, step, walk_body);

        if (done != TRUTH_FALSE || round->integer + 1 == limits->rounds ||
            (limits->time >= 0 && (limits->is_wait ? start : clock_now()) >= deadline))
            return done;
    }
    return TRUTH_FALSE;
}

bool walk_loop(struct walk *walk, const struct value *step, step_walker *walk_body)
{
    struct scope *scope = walk->scope;
    const struct value *alias = map_get(step, "as");
    struct value round = {.kind = scope->checking ? VALUE_UNKNOWN : VALUE_INTEGER};
    struct loop loop = {scope->loop, alias ? alias->text : NULL, &round,
                        .steps = map_get(step, "steps")};
    struct limits limits = {0};

    while (!read_limits(scope, step, &limits))
        if (!supply_default(walk))
            return false;
    walk->position->begun = true;
    loop.sure_rounds = limits.time < 0 && !map_get(step, "until") ? limits.rounds : 0;
    scope->loop = &loop;
    const enum truth done = scope->checking ? walk_round(walk, step, walk_body)
                                            : walk_rounds(walk, step, walk_body, &limits, &round);
    const bool is_late = done == TRUTH_FALSE && limits.is_wait && !scope->checking;

    if (is_late)
        report_wait(walk, step, &limits);
    scope->loop = loop.outer;
    return done != TRUTH_ERROR && !is_late;
}
