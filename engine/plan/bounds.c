#include "engine/plan/bounds.h"

#include "engine/spec/expr/scope.h"

#include <sys/param.h>

/* Two such numbers can be multiplied. */
#define LARGEST ((wide_int)1 << 62)

static struct interval between(wide_int least, wide_int most)
{
    return (struct interval){least, most, least >= -LARGEST && most <= LARGEST};
}

static struct interval hull(struct interval a, struct interval b)
{
    return a.is_known && b.is_known ? between(MIN(a.least, b.least), MAX(a.most, b.most))
                                    : (struct interval){0};
}

static struct interval of_value(struct bounds *bounds, const struct axis *axis, uint64_t index)
{
    const struct value *value = axis_value(axis, index, &bounds->scratch);
    wide_int number = value->integer;
    const bool is_integer = !value->label && (value->kind == VALUE_INTEGER ||
                                              (value->text && parse_integer(value->text, &number)));

    arena_reset(&bounds->scratch);
    return is_integer ? between(number, number) : (struct interval){0};
}

void bounds_read(struct bounds *bounds, const struct test *test)
{
    struct problems ignored = {0};

    *bounds = (struct bounds){.test = test};
    for (size_t i = 0; i < test->exclude->count && test->catalog; i++) {
        const struct expr *expr = expr_parse(test->exclude->items[i], &bounds->arena, &ignored);

        if (expr)
            ARENA_APPEND(&bounds->arena, bounds->conditions, bounds->count, expr);
    }
    for (size_t i = 0; i < test->axis_count && bounds->count; i++) {
        struct interval *range = &bounds->axes[i];

        *range = of_value(bounds, &test->axes[i], 0);
        for (uint64_t j = 1; j < test->axes[i].count && range->is_known; j++)
            *range = hull(*range, of_value(bounds, &test->axes[i], j));
    }
    problems_free(&ignored);
}

static struct interval scaled(struct interval interval, wide_int factor)
{
    const wide_int a = interval.least * factor, b = interval.most * factor;

    return between(MIN(a, b), MAX(a, b));
}

static struct interval of_number(struct bounds *bounds, const struct expr *expr,
                                 const uint64_t *indices)
{
    const int axis = expr->operation == EXPR_NAME ? test_find_axis(bounds->test, expr->name) : -1;

    if (axis >= 0)
        return indices[axis] == INDEX_UNKNOWN
                   ? bounds->axes[axis]
                   : of_value(bounds, &bounds->test->axes[axis], indices[axis]);
    if (expr->operation == EXPR_LITERAL && expr->literal->kind == VALUE_INTEGER)
        return between(expr->literal->integer, expr->literal->integer);
    if (expr->operation < EXPR_ADD || expr->operation > EXPR_MULTIPLY)
        return (struct interval){0};
    const struct interval a = of_number(bounds, expr->operands[0], indices);
    const struct interval b = of_number(bounds, expr->operands[1], indices);

    if (!a.is_known || !b.is_known)
        return (struct interval){0};
    if (expr->operation == EXPR_MULTIPLY)
        return hull(scaled(a, b.least), scaled(a, b.most));
    return expr->operation == EXPR_ADD ? between(a.least + b.least, a.most + b.most)
                                       : between(a.least - b.most, a.most - b.least);
}

static enum truth is_less(struct interval a, struct interval b)
{
    return a.most < b.least ? TRUTH_TRUE : a.least >= b.most ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

static enum truth compare(enum operation operation, struct interval a, struct interval b)
{
    if (!a.is_known || !b.is_known)
        return TRUTH_UNKNOWN;
    const enum truth less = is_less(a, b), greater = is_less(b, a);

    switch (operation) {
    case EXPR_LESS:
        return less;
    case EXPR_GREATER:
        return greater;
    case EXPR_AT_LEAST:
        return truth_not(less);
    case EXPR_AT_MOST:
        return truth_not(greater);
    case EXPR_UNEQUAL:
        return truth_or(less, greater);
    default:
        return truth_not(truth_or(less, greater));
    }
}

static enum truth of_condition(struct bounds *bounds, const struct expr *expr,
                               const uint64_t *indices)
{
    const struct expr *const *operands = expr->operands;

    if (expr->operation >= EXPR_EQUAL && expr->operation <= EXPR_AT_LEAST)
        return compare(expr->operation, of_number(bounds, operands[0], indices),
                       of_number(bounds, operands[1], indices));
    if (expr->operation == EXPR_NOT)
        return truth_not(of_condition(bounds, operands[0], indices));
    if (expr->operation != EXPR_OR && expr->operation != EXPR_AND)
        return TRUTH_UNKNOWN;
    const enum truth a = of_condition(bounds, operands[0], indices);
    const enum truth b = of_condition(bounds, operands[1], indices);

    return expr->operation == EXPR_OR ? truth_or(a, b) : truth_and(a, b);
}

bool bounds_exclude(struct bounds *bounds, const uint64_t *indices)
{
    for (size_t i = 0; i < bounds->count; i++)
        if (of_condition(bounds, bounds->conditions[i], indices) == TRUTH_TRUE)
            return true;
    return false;
}

void bounds_free(struct bounds *bounds)
{
    arena_free(&bounds->arena);
    arena_free(&bounds->scratch);
}
