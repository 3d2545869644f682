#include "engine/spec/steps/expect.h"

#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/expr/pitfalls.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/vacuous.h"

#include <string.h>

/* These say whether the step worked at all. Once one is wrong, the other fields mean nothing. */
static const struct {
    const char *name;
    struct value usual;
} outcome_fields[] = {
    {"errno", {.kind = VALUE_INTEGER}},
    {"count", {.kind = VALUE_INTEGER, .integer = 1}},
    {"status", {.kind = VALUE_INTEGER}},
    {"exit", {.kind = VALUE_INTEGER}},
};

/* One field against what is expected of it. `wanted` gathers the words for a message. */
struct match {
    struct scope *scope;
    const struct field_def *field;
    const struct value *actual;
    struct place place; /* where the step has it, even if an axis gives the value */
    struct buffer wanted;
};

static void add_mismatch(struct scope *scope, struct judgement *judgement, const char *text)
{
    ARENA_APPEND(scope->arena, judgement->mismatches, judgement->count, text);
}

static enum truth match_value(struct match *match, const struct value *expected);

static enum truth match_one(struct match *match, const struct value *expected)
{
    const struct field_def *field = match->field;
    const struct value *actual = match->actual;
    const struct value *typed = convert(match->scope, expected->place, field, expected);

    if (!typed)
        return TRUTH_ERROR;
    /* -1 is all ones in an unsigned field, as it is when it is passed in. */
    if (typed->kind == VALUE_INTEGER && typed->integer < 0 && !field->is_signed) {
        struct value *wrapped = value_clone(match->scope->arena, typed);

        wrapped->integer += (wide_int)1 << (8 * field->width);
        typed = wrapped;
    }
    /* Every value contains no flags, so `none` can only mean exactly none. */
    const bool contains =
        field->kind == FIELD_FLAGS && (typed->integer || expected->kind == VALUE_LIST);

    if (contains && typed->kind == VALUE_FLAGS && !typed->integer &&
        !vacuous(match->scope->problems, match->place, VACUOUS_NO_FLAGS, "this list"))
        return TRUTH_ERROR;
    buffer_puts(&match->wanted, value_shown(match->scope->arena, typed));
    return values_compare(match->scope, expected->place, contains ? EXPR_IN : EXPR_EQUAL, typed,
                          actual);
}

static enum truth match_any(struct match *match, const struct value *list)
{
    enum truth any = TRUTH_FALSE;

    if (!list->count) {
        complain(match->scope->problems, list->place, "an empty list allows no value");
        return TRUTH_ERROR;
    }
    for (size_t i = 0; i < list->count && any != TRUTH_ERROR; i++) {
        buffer_puts(&match->wanted, i ? " or " : "");
        any = truth_or(any, match_value(match, list->items[i]));
    }
    return any;
}

static enum truth match_test(struct match *match, const char *test, const struct value *operand)
{
    struct scope *scope = match->scope;
    const struct value *actual = match->actual;

    if (strcmp(test, "not") == 0) {
        if (!check_line_end(scope, match->place, actual, operand))
            return TRUTH_ERROR;
        buffer_puts(&match->wanted, operand->kind == VALUE_LIST ? "not (" : "not ");
        const enum truth truth = match_value(match, operand);
        buffer_puts(&match->wanted, operand->kind == VALUE_LIST ? ")" : "");
        return truth_not(truth);
    }
    buffer_printf(&match->wanted, "text that %s %s", test, value_shown(scope->arena, operand));
    if (strcmp(test, "matches") == 0)
        return check_regex_chooses(scope, match->place, operand)
                   ? value_matches(scope, operand->place, actual, operand, NULL)
                   : TRUTH_ERROR;
    if (match->field->kind == FIELD_FLAGS && is_none(operand) &&
        !vacuous(scope->problems, match->place, VACUOUS_NO_FLAGS, "'contains'"))
        return TRUTH_ERROR;
    if (actual->kind == VALUE_UNKNOWN || operand->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    if (actual->kind == VALUE_FLAGS || actual->kind == VALUE_LIST)
        return values_compare(scope, operand->place, EXPR_IN, operand, actual);
    return truth_of(strstr(value_text(scope->arena, actual), value_text(scope->arena, operand)));
}

static enum truth match_tests(struct match *match, const struct value *tests)
{
    struct problems *problems = match->scope->problems;
    enum truth all = TRUTH_TRUE;

    if (!keys_check(tests, "an expected value", matcher_keys, NULL, problems) ||
        (!tests->count && !complain(problems, tests->place, "an empty mapping expects nothing")))
        return TRUTH_ERROR;
    for (size_t i = 0; i < tests->count && all != TRUTH_ERROR; i++) {
        buffer_puts(&match->wanted, i ? " and " : "");
        all = truth_and(all, match_test(match, tests->keys[i]->text, tests->items[i]));
    }
    return all;
}

static enum truth match_value(struct match *match, const struct value *expected)
{
    struct scope *scope = match->scope;

    if (expected->kind == VALUE_MAP)
        return match_tests(match, expected);
    if (match->field->list) {
        buffer_puts(&match->wanted, value_shown(scope->arena, expected));
        return values_compare(scope, expected->place, EXPR_EQUAL, match->actual, expected);
    }
    if (expected->kind == VALUE_LIST && match->field->kind != FIELD_FLAGS)
        return match_any(match, expected);
    return match_one(match, expected);
}

static bool judge_fields(struct scope *scope, const struct value *expected,
                         const struct value *record, struct judgement *judgement);

static bool judge_field(struct scope *scope, const struct field_def *field, struct place place,
                        const struct value *expected, const struct value *record,
                        struct judgement *judgement)
{
    const struct value *actual = map_get(record, field->name);
    struct match match = {
        scope, field, actual ? actual : value_unknown(scope->arena, field), place, {0}};
    const bool missing = !actual && record->kind != VALUE_UNKNOWN;

    if (field->kind == FIELD_RECORD && !field->list && !missing && expected->kind == VALUE_MAP)
        return judge_fields(scope, expected, match.actual, judgement);
    const enum truth truth = match_value(&match, expected);

    if (truth != TRUTH_ERROR && (missing || truth == TRUTH_FALSE))
        add_mismatch(scope, judgement,
                     arena_printf(scope->arena, "%s is %s, expected %s", field->name,
                                  actual ? value_shown(scope->arena, actual) : "missing",
                                  buffer_text(&match.wanted)));
    buffer_free(&match.wanted);
    return truth != TRUTH_ERROR;
}

static bool complain_of_field(struct scope *scope, const struct field_def *record,
                              const struct value *key)
{
    struct suggestion suggestion = {.word = key->text};

    for (size_t i = 0; i < record->member_count; i++)
        suggest(&suggestion, record->members[i].name);
    keys_suggest(expect_keys, &suggestion);
    return complain(scope->problems, key->place, "%s has no field '%s'%s", record->name, key->text,
                    suggestion_text(&suggestion, scope->arena));
}

static bool judge_entry(struct scope *scope, const struct value *key, const struct value *expected,
                        const struct value *record, struct judgement *judgement)
{
    const struct place place = expected->place.file ? expected->place : key->place;

    if (!(key = expand(scope, key)) || !(expected = expand(scope, expected)))
        return false;
    if (key->kind == VALUE_UNKNOWN || !record->field)
        return true;
    const struct field_def *field = field_member(record->field, value_as_text(scope->arena, key));

    return field ? judge_field(scope, field, place, expected, record, judgement)
                 : complain_of_field(scope, record->field, key);
}

static bool judge_fields(struct scope *scope, const struct value *expected,
                         const struct value *record, struct judgement *judgement)
{
    bool good = true;

    for (size_t i = 0; i < expected->count; i++)
        good &= judge_entry(scope, expected->keys[i], expected->items[i], record, judgement);
    return good;
}

bool judge_assertion(struct scope *scope, const struct value *text, struct judgement *judgement)
{
    struct buffer witnesses = {0};

    scope->witnesses = scope->checking ? NULL : &witnesses;
    const enum truth truth = condition(scope, text);
    scope->witnesses = NULL;
    if (truth == TRUTH_FALSE)
        add_mismatch(scope, judgement,
                     arena_printf(scope->arena, "%s is false%s%s", value_text(scope->arena, text),
                                  witnesses.length ? ", with" : "",
                                  witnesses.length ? witnesses.bytes + 1 : ""));
    buffer_free(&witnesses);
    return truth != TRUTH_ERROR;
}

/* A field's name may come from an axis. */
static const struct value *expected_of(struct scope *scope, const struct value *entry,
                                       const char *name)
{
    for (size_t i = 0; entry && i < entry->count; i++) {
        const struct value *key = expand(scope, entry->keys[i]);

        if (key && key->text && strcmp(key->text, name) == 0)
            return entry->items[i];
    }
    return NULL;
}

static bool accepts_success(struct scope *scope, const struct field_def *field,
                            const struct value *expected)
{
    struct value success = {.kind = VALUE_CONSTANT, .field = field};
    struct match match = {scope, field, &success, expected->place, {0}};
    const enum truth truth = match_value(&match, expected);

    buffer_free(&match.wanted);
    return truth == TRUTH_TRUE;
}

/* The argument that asks for so many of this result, if the step gives it. */
static const struct field_def *asking_argument(const struct action *action, const char *result)
{
    const struct field_def *table = action->operation ? &action->operation->args : NULL;

    for (size_t i = 0; table && i < table->member_count; i++) {
        const struct field_def *field = &table->members[i];

        if (field->expects && strcmp(field->expects, result) == 0 &&
            map_get(action->args, field->name))
            return field;
    }
    return NULL;
}

/* For an outcome field that `expect` does not name. */
static const struct value *usual_value(struct scope *scope, const struct action *action,
                                       size_t index)
{
    const struct field_def *argument = asking_argument(action, outcome_fields[index].name);
    const struct value *usual = &outcome_fields[index].usual;
    const struct value *asked = argument ? map_get(action->args, argument->name) : usual;

    if (is_format_2(action->place))
        return asked;
    /* Before the axes are known, this may be an entry for only the cases that ask for one. */
    if (argument && !(scope_is_abstract(scope) && scope->test->axis_count) &&
        asked->kind != VALUE_UNKNOWN && asked->integer != usual->integer)
        vacuous(scope->problems, action->place, VACUOUS_COUNT,
                arena_printf(scope->arena, "'%s'", argument->name));
    return usual;
}

static bool judge_outcome(struct scope *scope, const struct action *action,
                          const struct value *entry, const struct value *result,
                          struct judgement *judgement)
{
    for (size_t i = 0; i < ARRAY_SIZE(outcome_fields) && !judgement->count; i++) {
        const struct value *actual = map_get(result, outcome_fields[i].name);
        const struct value *named = expected_of(scope, entry, outcome_fields[i].name);
        const struct value *expected = named ? named : usual_value(scope, action, i);

        if (!actual)
            continue;
        if (!(expected = expand(scope, expected)) ||
            !judge_field(scope, actual->field, action->place, expected, result, judgement))
            return false;
        if (i == 0 && judgement->count)
            judgement->wanted_success = accepts_success(scope, actual->field, expected);
    }
    return true;
}

static bool judge_by(struct scope *scope, const struct action *action, const struct value *entry,
                     const struct value *result, struct judgement *judgement)
{
    const struct value *assertions = map_get(entry, "assert");
    bool good = judge_outcome(scope, action, entry, result, judgement);

    if (!good || judgement->count || !entry)
        return good;
    if (assertions && !items_count(assertions))
        good = vacuous(scope->problems, assertions->place, VACUOUS_NO_ASSERTIONS, "'assert'");
    for (size_t i = 0; i < entry->count; i++)
        if (!key_find(expect_keys, entry->keys[i]->text))
            good &= judge_entry(scope, entry->keys[i], entry->items[i], result, judgement);
    for (size_t i = 0; i < items_count(assertions); i++)
        good &= judge_assertion(scope, items_at(assertions, i), judgement);
    return good;
}

static enum truth entry_applies(struct scope *scope, const struct value *entry)
{
    if (entry->kind != VALUE_MAP) {
        complain(scope->problems, entry->place, "'expect' takes a mapping, as in {errno: EINVAL}");
        return TRUTH_ERROR;
    }
    for (const struct key *key = expect_keys; key->name; key++) {
        const struct value *value = map_get(entry, key->name);

        if (value && !key_check_shape(key, value, scope->problems))
            return TRUTH_ERROR;
    }
    return condition(scope, map_get(entry, "when"));
}

/* An entry that an axis gives may differ from case to case, so it can have others after it. */
static bool check_reachable(struct scope *scope, const struct value *entries)
{
    for (size_t i = 1; i < items_count(entries); i++) {
        const struct value *before = entries->items[i - 1];

        if (before->kind == VALUE_MAP && !map_get(before, "when"))
            return vacuous(scope->problems, entries->items[i]->place, VACUOUS_UNREACHABLE_ENTRY,
                           "this entry");
    }
    return true;
}

/* A check follows every entry that might apply. */
static bool judge_entries(struct scope *scope, const struct action *action,
                          const struct value *entries, const struct value *result,
                          struct judgement *judgement)
{
    bool good = check_reachable(scope, entries), is_covered = false;

    for (size_t i = 0; i < items_count(entries); i++) {
        const struct value *entry = items_at(entries, i);

        if (entry->kind == VALUE_SCALAR && !(entry = expand(scope, entry)))
            return false;
        is_covered |= entry->kind == VALUE_UNKNOWN;
        if (entry->kind == VALUE_UNKNOWN)
            continue;
        if (entry->kind == VALUE_LIST && items_count(entries) == 1)
            return judge_entries(scope, action, entry, result, judgement);
        const enum truth applies = entry_applies(scope, entry);

        if (applies == TRUTH_ERROR)
            return false;
        if (applies == TRUTH_FALSE && !scope_is_abstract(scope))
            continue;
        good &= judge_by(scope, action, entry, result, judgement);
        if (applies == TRUTH_TRUE && !scope_is_abstract(scope))
            return good;
        *judgement = (struct judgement){0};
        is_covered = true;
    }
    /* Whether the defaults ever count beside such an entry, only a run can tell. */
    return good && (is_covered || judge_by(scope, action, NULL, result, judgement));
}

bool judge_result(struct scope *scope, const struct action *action, const struct value *expect,
                  const struct value *result, struct judgement *judgement)
{
    scope->result = result;
    const bool good = judge_entries(scope, action, expect, result, judgement);
    scope->result = NULL;
    return good;
}
