#include "engine/spec/expr/eval.h"

#include "engine/spec/expr/arithmetic.h"
#include "engine/spec/expr/functions.h"
#include "engine/spec/expr/lookup.h"
#include "engine/spec/expr/numbers.h"
#include "engine/spec/expr/pitfalls.h"

#include <string.h>

static enum truth evaluate_truth(struct scope *scope, const struct expr *expr, bool is_whole)
{
    const struct value *value = evaluate(scope, expr);

    return value && check_as_condition(scope, expr, value, is_whole)
               ? value_truth(scope, expr->place, value)
               : TRUTH_ERROR;
}

static const struct value *evaluate_logic(struct scope *scope, const struct expr *expr)
{
    const bool is_or = expr->operation == EXPR_OR;
    const enum truth left = evaluate_truth(scope, expr->operands[0], false);

    if (left == TRUTH_ERROR || (left == truth_of(is_or) && !scope_is_abstract(scope)))
        return truth_value(scope, left);
    const enum truth right = evaluate_truth(scope, expr->operands[1], false);

    return truth_value(scope, is_or ? truth_or(left, right) : truth_and(left, right));
}

/* `qp[i + 1].qp_num` is the dotted name `qp.3.qp_num`. NULL on failure. */
static const char *dotted_name(struct scope *scope, const struct expr *expr)
{
    if (expr->operation == EXPR_NAME)
        return expr->name;
    const char *owner = dotted_name(scope, expr->operands[0]);
    const struct value *index = owner ? evaluate(scope, expr->operands[1]) : NULL;

    if (!index || !(index = need_number(scope, expr->operands[1]->place, index)))
        return NULL;
    if (index->kind == VALUE_UNKNOWN)
        return arena_printf(scope->arena, "%s." UNKNOWN_INDEX "%s", owner, expr->name);
    if (index->kind != VALUE_INTEGER) {
        complain(scope->problems, expr->operands[1]->place, "an index must be an integer");
        return NULL;
    }
    const struct value *plain = value_of_integer(scope->arena, VALUE_INTEGER, index->integer);

    return arena_printf(scope->arena, "%s.%s%s", owner, value_text(scope->arena, plain),
                        expr->name);
}

static const struct value *evaluate_name(struct scope *scope, const struct expr *expr)
{
    const char *name = dotted_name(scope, expr);
    const struct value *value = name ? lookup_word(scope, name, expr->place, expand) : NULL;

    /* The case's name shows the axes already. */
    if (!value || !scope->witnesses || value->kind == VALUE_WORD ||
        test_find_axis(scope->test, name) >= 0 ||
        strcmp(name, value_text(scope->arena, value)) == 0)
        return value;
    const char *witness =
        arena_printf(scope->arena, ", %s = %s", name, value_shown(scope->arena, value));

    if (!strstr(buffer_text(scope->witnesses), witness))
        buffer_puts(scope->witnesses, witness);
    return value;
}

/* Beside an axis, one of its values is that value, even if a fact or a result has the name too. */
static const struct value *evaluate_beside(struct scope *scope, const struct expr *expr,
                                           const struct expr *other)
{
    const struct test *test = scope->test;

    if (expr->operation == EXPR_LIST || expr->operation == EXPR_CALL) {
        struct value *list = value_new(scope->arena, VALUE_LIST);

        for (size_t i = 0; i < expr->count; i++) {
            const struct value *item = evaluate_beside(scope, expr->operands[i],
                                                       expr->operation == EXPR_LIST ? other : NULL);

            if (!item)
                return NULL;
            list_append(scope->arena, list, item);
        }
        return expr->operation == EXPR_LIST ? list : call_function(scope, expr, list);
    }
    if (other && other->operation == EXPR_NAME && expr->operation == EXPR_NAME) {
        const int axis = test_find_axis(test, other->name);

        if (axis >= 0 && test_find_axis(test, expr->name) < 0 && is_name(expr->name) &&
            axis_has_word(&test->axes[axis], expr->name))
            return value_of_text(scope->arena, VALUE_WORD, expr->name);
    }
    return evaluate(scope, expr);
}

static const struct value *evaluate_infix(struct scope *scope, const struct expr *expr)
{
    const struct expr *left = expr->operands[0], *right = expr->operands[1];
    const bool compares = expr->operation <= EXPR_AT_LEAST;
    const struct value *a = evaluate_beside(scope, left, compares ? right : NULL);
    const struct value *b = a ? evaluate_beside(scope, right, compares ? left : NULL) : NULL;

    if (!b || (compares && !check_comparison(scope, expr, a, b)))
        return NULL;
    if (compares)
        return truth_value(scope, values_compare(scope, expr->place, expr->operation, a, b));
    return calculate(scope, expr->place, expr->operation, a, b);
}

const struct value *evaluate(struct scope *scope, const struct expr *expr)
{
    static const struct value zero = {.kind = VALUE_INTEGER};
    const struct value *operand;

    switch (expr->operation) {
    case EXPR_LITERAL:
        return expand(scope, expr->literal);
    case EXPR_NAME:
    case EXPR_SUBSCRIPT:
        return evaluate_name(scope, expr);
    case EXPR_LIST:
    case EXPR_CALL:
        return evaluate_beside(scope, expr, NULL);
    case EXPR_NEGATE:
        operand = evaluate(scope, expr->operands[0]);
        return operand ? calculate(scope, expr->place, EXPR_SUBTRACT, &zero, operand) : NULL;
    case EXPR_NOT:
        return truth_value(scope, truth_not(evaluate_truth(scope, expr->operands[0], false)));
    case EXPR_OR:
    case EXPR_AND:
        return evaluate_logic(scope, expr);
    default:
        return evaluate_infix(scope, expr);
    }
}

enum truth condition(struct scope *scope, const struct value *text)
{
    if (!text)
        return TRUTH_TRUE;
    if (!value_is_text(text))
        return value_truth(scope, text->place, text);
    const struct expr *expr = expr_parse(text, scope->arena, scope->problems);

    return expr ? evaluate_truth(scope, expr, true) : TRUTH_ERROR;
}

enum truth condition_so_far(const struct scope *scope, const struct value *text)
{
    struct problems ignored = {0};
    struct scope quiet = scope_aside(scope, &ignored);
    const enum truth truth = condition(&quiet, text);

    /* Only its warnings count. */
    ignored.count = 0;
    problems_take(scope->problems, &ignored);
    return truth == TRUTH_ERROR ? TRUTH_UNKNOWN : truth;
}
