#include "engine/spec/check/dead_code.h"

#include "engine/spec/check/case_search.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/vacuous.h"

#include <fnmatch.h>
#include <uthash.h>

struct suspect {
    const struct value *node; /* a condition, or an argument's key */
    enum vacuity vacuity;
    bool is_alive;
    UT_hash_handle hh;
};

struct examination {
    struct dead_code *dead_code;
    struct scope *scope;
    struct arena arena; /* the scope's own is reset by each search */
};

/* Gives `is_alive`. */
static bool note(struct dead_code *dead_code, const struct value *node, enum vacuity vacuity,
                 bool is_alive)
{
    struct suspect *suspect;

    HASH_FIND_PTR(dead_code->suspects, &node, suspect);
    if (!suspect) {
        suspect = arena_alloc(&dead_code->arena, 1, sizeof(*suspect));
        *suspect = (struct suspect){.node = node, .vacuity = vacuity};
        HASH_ADD_PTR(dead_code->suspects, node, suspect);
    }
    suspect->is_alive |= is_alive;
    return is_alive;
}

static enum truth holds(struct scope *scope, const void *when)
{
    return condition(scope, when);
}

static const struct demand *and_condition(struct examination *examination,
                                          const struct demand *others, const struct value *when,
                                          bool negated)
{
    struct demand *demand = arena_alloc(&examination->arena, 1, sizeof(*demand));

    *demand = (struct demand){others, holds, when, negated};
    return demand;
}

/* Adds the entry's `when`, if it has one, to `*demands`. False if no case meets them then. */
static bool examine_when(struct examination *examination, const struct value *entry,
                         const struct demand **demands)
{
    const struct value *when = map_get(entry, "when");

    if (!when || when->in_fixture)
        return true;
    *demands = and_condition(examination, *demands, when, false);
    return note(examination->dead_code, when, VACUOUS_DEAD_CONDITION,
                case_may_exist(examination->scope, *demands));
}

static void examine_entries(struct examination *examination, const struct value *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        const struct demand *demands = NULL;

        examine_when(examination, entries->items[i], &demands);
    }
}

/* An entry is reached only by the cases to which none before it applies. */
static void examine_expect(struct examination *examination, const struct value *entries,
                           const struct demand *demands)
{
    struct scope *scope = examination->scope;

    scope->result = value_unknown(&examination->arena, NULL);
    for (size_t i = 0; i < items_count(entries); i++) {
        const struct value *entry = items_at(entries, i), *when = map_get(entry, "when");
        const struct demand *own = demands;

        examine_when(examination, entry, &own);
        if (when && !when->in_fixture)
            demands = and_condition(examination, demands, when, true);
    }
    scope->result = NULL;
}

struct argument {
    const struct value *operation; /* the step's key */
    const struct value *given;     /* all its arguments */
    const char *name;
};

static bool is_among(struct arena *arena, const char *word, const char *patterns)
{
    const bool negated = *patterns == '!';
    char *rest = arena_strdup(arena, patterns + negated);

    for (const char *pattern; (pattern = strsep(&rest, " "));)
        if (fnmatch(pattern, word, 0) == 0)
            return !negated;
    return negated;
}

/* A value that has no name is one with which a spec tries the library, so anything goes with it. */
static enum truth suits_other_argument(struct scope *scope, const struct field_def *field,
                                       const struct field_def *other, const struct value *given)
{
    const struct value *value = map_get(given, other->name);

    if (value && (!(value = expand(scope, value)) || value->kind == VALUE_UNKNOWN))
        return TRUTH_UNKNOWN;
    const char *word = value ? value_as_text(scope->arena, value) : other->fallback;
    const struct constant_def *constant =
        word && other->constants ? constant_named(other->constants, word) : NULL;

    return truth_of(!constant || is_among(scope->arena, constant->name, field->used_by));
}

static enum truth is_used(struct scope *scope, const void *subject)
{
    const struct argument *argument = subject;
    const struct value *key = expand(scope, argument->operation);
    const struct operation_def *operation =
        key ? catalog_operation(scope->test->catalog, value_as_text(scope->arena, key)) : NULL;
    const struct field_def *field =
        operation ? field_member(&operation->args, argument->name) : NULL;

    if (!key || key->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    if (!field || !field->used_by)
        return TRUTH_TRUE;
    const struct field_def *other =
        field->used_with ? field_member(&operation->args, field->used_with) : NULL;

    return other ? suits_other_argument(scope, field, other, argument->given)
                 : truth_of(is_among(scope->arena, operation->name, field->used_by));
}

static void examine_arguments(struct examination *examination, const struct value *operation,
                              const struct value *given, const struct demand *demands)
{
    for (size_t i = 0; given->keys && i < given->count; i++) {
        const struct argument argument = {operation, given, given->keys[i]->text};
        const struct demand used = {demands, is_used, &argument, false};
        const enum truth in_general = is_used(examination->scope, &argument);

        note(examination->dead_code, given->keys[i], VACUOUS_UNUSED_ARGUMENT,
             in_general == TRUTH_UNKNOWN
                 ? operation->in_fixture || case_may_exist(examination->scope, &used)
                 : in_general == TRUTH_TRUE);
    }
}

static void examine_steps(struct examination *examination, const struct value *steps,
                          const struct demand *demands);

static void examine_loop(struct examination *examination, const struct value *step,
                         const struct demand *demands)
{
    static const struct value round = {.kind = VALUE_UNKNOWN};
    struct scope *scope = examination->scope;
    const struct value *alias = map_get(step, "as");
    const struct loop loop = {scope->loop, alias ? alias->text : NULL, .round = &round};

    scope->loop = &loop;
    examine_steps(examination, map_get(step, "steps"), demands);
    scope->loop = loop.outer;
}

static void examine_threads(struct examination *examination, const struct value *step,
                            const struct demand *demands)
{
    static const struct value number = {.kind = VALUE_UNKNOWN};
    struct scope *scope = examination->scope;
    const struct value *outer = scope->thread, *lists = map_get(step, "together");

    scope->thread = &number;
    if (map_get(step, "steps"))
        examine_steps(examination, map_get(step, "steps"), demands);
    for (size_t i = 0; lists && lists->kind == VALUE_LIST && i < lists->count; i++)
        examine_steps(examination, lists->items[i], demands);
    scope->thread = outer;
}

/* Once for a spec, and with no caller in mind: only what is wrong for every caller counts. */
static void examine_call(struct examination *examination, const struct value *call)
{
    const struct value *name = call->kind == VALUE_MAP ? map_get(call, "macro") : call;
    const struct value *macro = map_get(examination->scope->test->spec->macros, name->text);
    struct suspect *seen;

    HASH_FIND_PTR(examination->dead_code->suspects, &macro, seen);
    if (macro && !seen && note(examination->dead_code, macro, VACUOUS_DEAD_CONDITION, true))
        examine_steps(examination, map_get(macro, "steps"), NULL);
}

static void examine_step(struct examination *examination, const struct value *step,
                         const struct demand *demands)
{
    if (!examine_when(examination, step, &demands))
        return;
    if (map_get(step, "repeat")) {
        examine_loop(examination, step, demands);
        return;
    }
    if (map_get(step, "together") || map_get(step, "start")) {
        examine_threads(examination, step, demands);
        return;
    }
    if (map_get(step, "call"))
        examine_call(examination, map_get(step, "call"));
    for (size_t i = 0; i < step->count; i++)
        if (!key_find(step_keys, step->keys[i]->text))
            examine_arguments(examination, step->keys[i], step->items[i], demands);
    examine_expect(examination, map_get(step, "expect"), demands);
}

static void examine_steps(struct examination *examination, const struct value *steps,
                          const struct demand *demands)
{
    for (size_t i = 0; i < steps->count; i++)
        examine_step(examination, steps->items[i], demands);
}

static void spare(struct dead_code *dead_code, const struct value *node)
{
    note(dead_code, node, VACUOUS_DEAD_CONDITION, true);
    for (size_t i = 0; i < node->count; i++) {
        spare(dead_code, node->items[i]);
        if (node->keys)
            spare(dead_code, node->keys[i]);
    }
}

void dead_code_spare(struct dead_code *dead_code, const struct test *test)
{
    spare(dead_code, test->needs);
    spare(dead_code, test->skip);
    spare(dead_code, test->known);
    spare(dead_code, test->steps);
}

static struct place place_of_exclude(const struct test *test)
{
    for (size_t i = test->exclude->count; i-- > 0;)
        if (!test->exclude->items[i]->in_fixture)
            return test->exclude->items[i]->place;
    return test->place;
}

void dead_code_examine(struct dead_code *dead_code, struct scope *scope)
{
    const struct test *test = scope->test;
    struct problems ignored = {0};
    struct scope quiet = scope_aside(scope, &ignored);
    struct examination examination = {.dead_code = dead_code, .scope = &quiet};

    if (test->exclude->count && !case_may_exist(scope, NULL)) {
        vacuous(scope->problems, place_of_exclude(test), VACUOUS_NO_CASES, "'exclude'");
        dead_code_spare(dead_code, test);
        return;
    }
    examine_entries(&examination, test->needs);
    examine_entries(&examination, test->skip);
    examine_entries(&examination, test->known);
    examine_steps(&examination, test->steps, NULL);
    arena_free(&examination.arena);
    problems_free(&ignored);
}

void dead_code_report(struct dead_code *dead_code, struct problems *problems)
{
    for (const struct suspect *suspect = dead_code->suspects; suspect && problems;
         suspect = suspect->hh.next)
        if (!suspect->is_alive)
            vacuous(problems, suspect->node->place, suspect->vacuity,
                    suspect->vacuity == VACUOUS_DEAD_CONDITION
                        ? suspect->node->text
                        : value_shown(&dead_code->arena, suspect->node));
    HASH_CLEAR(hh, dead_code->suspects);
    arena_free(&dead_code->arena);
}
