#include "engine/spec/expr/pitfalls.h"

#include "engine/base/text.h"
#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/numbers.h"
#include "engine/spec/load/regex.h"
#include "engine/spec/load/vacuous.h"

#include <string.h>

static bool report(struct scope *scope, struct place place, enum vacuity vacuity,
                   const struct value *subject)
{
    return vacuous(scope->problems, place, vacuity, value_shown(scope->arena, subject));
}

/* A list has the same truth whatever its items are. */
static bool is_constant(const struct expr *expr)
{
    if (expr->operation == EXPR_LITERAL || expr->operation == EXPR_LIST)
        return expr->operation == EXPR_LIST || expr->literal->kind == VALUE_INTEGER;
    if (expr->operation != EXPR_NEGATE && expr->operation < EXPR_BIT_OR)
        return false;
    for (size_t i = 0; i < expr->count; i++)
        if (expr->operands[i]->operation == EXPR_LIST || !is_constant(expr->operands[i]))
            return false;
    return true;
}

static bool reads_as_false(struct scope *scope, const struct value *text)
{
    const struct value *number = as_number(scope, text);
    const char *start = text->text + strspn(text->text, " \t\r\n");
    const char *word = arena_copy(scope->arena, start, strcspn(start, "\r\n"));
    bool truth;

    return number ? real_of(number) == 0 : !*start || (parse_bool(word, &truth) && !truth);
}

bool check_as_condition(struct scope *scope, const struct expr *expr, const struct value *value,
                        bool is_whole)
{
    const bool is_boolean =
        is_whole && value->kind == VALUE_INTEGER && (value->integer == 0 || value->integer == 1);

    if (is_constant(expr) && !is_boolean)
        return vacuous(scope->problems, expr->place, VACUOUS_CONSTANT_CONDITION,
                       value->kind == VALUE_INTEGER ? value_text(scope->arena, value) : "a list");
    if (value->kind == VALUE_TEXT && !value->place.file && *value->text &&
        reads_as_false(scope, value))
        return report(scope, expr->place, VACUOUS_TEXT_CONDITION, value);
    return true;
}

static bool ends_line(const struct value *value)
{
    return value->text && *value->text && value->text[strlen(value->text) - 1] == '\n';
}

bool check_line_end(struct scope *scope, struct place place, const struct value *actual,
                    const struct value *written)
{
    const struct value *unequal = NULL;

    if (actual->kind != VALUE_TEXT || !actual->field || !ends_line(actual))
        return true;
    for (size_t i = 0; i < items_count(written); i++) {
        const struct value *item = items_at(written, i);

        if (ends_line(item))
            return true;
        if (!unequal && value_is_text(item) && *item->text && !item->field)
            unequal = item;
    }
    return !unequal || report(scope, place, VACUOUS_LINE_END, unequal);
}

static bool is_plain_text(const struct value *value)
{
    return value->kind == VALUE_TEXT || value->kind == VALUE_SCALAR ||
           (value->kind == VALUE_UNKNOWN && value->field && value->field->kind == FIELD_TEXT);
}

static bool check_decimal(struct scope *scope, const struct expr *operand,
                          const struct value *quoted, const struct value *other)
{
    const bool is_dotted = operand->operation == EXPR_LITERAL && quoted->kind == VALUE_TEXT &&
                           strchr(quoted->text, '.') &&
                           !quoted->text[strspn(quoted->text, "0123456789.")];

    return !is_dotted || !is_plain_text(other) ||
           report(scope, operand->place, VACUOUS_DECIMAL_VERSION, quoted);
}

static bool check_membership(struct scope *scope, const struct expr *operand,
                             const struct value *needle, const struct value *haystack)
{
    const bool names_no_flag =
        operand->operation == EXPR_LIST
            ? !needle->count || (needle->count == 1 && is_none(*needle->items))
            : operand->operation == EXPR_NAME && same_text(operand->name, "none");

    if (haystack->field && haystack->field->kind == FIELD_FLAGS)
        return !names_no_flag || report(scope, operand->place, VACUOUS_NO_FLAGS, needle);
    if (is_plain_text(haystack) && needle->kind == VALUE_TEXT && !*needle->text)
        return report(scope, operand->place, VACUOUS_EMPTY_TEXT, needle);
    return haystack->kind != VALUE_LIST || check_line_end(scope, operand->place, needle, haystack);
}

bool check_comparison(struct scope *scope, const struct expr *comparison, const struct value *a,
                      const struct value *b)
{
    const struct expr *left = comparison->operands[0], *right = comparison->operands[1];

    if (comparison->operation == EXPR_IN || comparison->operation == EXPR_NOT_IN)
        return check_membership(scope, left, a, b);
    if (comparison->operation == EXPR_EQUAL || comparison->operation == EXPR_UNEQUAL)
        return check_line_end(scope, right->place, a, b) &&
               check_line_end(scope, left->place, b, a);
    return check_decimal(scope, right, b, a) && check_decimal(scope, left, a, b);
}

bool check_regex_chooses(struct scope *scope, struct place place, const struct value *pattern)
{
    static const char *const unlike[] = {"", "q\n", "7 Z%", "\t~\xc3\xa9\nzq", NULL};

    return pattern->kind == VALUE_UNKNOWN ||
           !regex_matches_all(value_text(scope->arena, pattern), unlike) ||
           report(scope, place, VACUOUS_ANY_TEXT, pattern);
}
