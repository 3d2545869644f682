#include "engine/spec/expr/arithmetic.h"

#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/numbers.h"

#include <math.h>

/* Results on the way may pass 64 bits, as in (1 << 64) - 1. */
enum {
    MOST_BITS = 126
};

static const struct value *refuse(struct scope *scope, struct place place, const char *why)
{
    complain(scope->problems, place, "%s", why);
    return NULL;
}

/* False on an overflow. */
static bool integer_result(enum operation operation, wide_int a, wide_int b, wide_int *result)
{
    switch (operation) {
    case EXPR_BIT_OR:
        *result = a | b;
        return true;
    case EXPR_BIT_XOR:
        *result = a ^ b;
        return true;
    case EXPR_BIT_AND:
        *result = a & b;
        return true;
    case EXPR_SHIFT_LEFT:
        return b >= 0 && b <= MOST_BITS && !__builtin_mul_overflow(a, (wide_int)1 << b, result);
    case EXPR_SHIFT_RIGHT:
        *result = b < 0 ? 0 : a >> (b < MOST_BITS ? b : MOST_BITS);
        return b >= 0;
    case EXPR_ADD:
        return !__builtin_add_overflow(a, b, result);
    case EXPR_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case EXPR_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    default:
        *result = !b ? 0 : operation == EXPR_DIVIDE ? a / b : a % b;
        return b != 0;
    }
}

static const struct value *real_result(struct scope *scope, struct place place,
                                       enum operation operation, double a, double b,
                                       enum value_kind kind)
{
    struct value *result = value_new(scope->arena, kind);

    if (operation < EXPR_ADD || operation == EXPR_REMAINDER)
        return refuse(scope, place, "this operator takes integers");
    result->real = operation == EXPR_ADD        ? a + b
                   : operation == EXPR_SUBTRACT ? a - b
                   : operation == EXPR_MULTIPLY ? a * b
                                                : a / b;
    if (!isfinite(result->real) || (kind == VALUE_TIME && fabs(result->real) > 1e18))
        return refuse(scope, place, "the result is out of range");
    if (kind == VALUE_TIME)
        result->integer = (wide_int)result->real;
    return result;
}

static const struct value *number_result(struct scope *scope, struct place place,
                                         enum operation operation, const struct value *a,
                                         const struct value *b)
{
    const bool scales = operation == EXPR_MULTIPLY || operation == EXPR_DIVIDE;
    const wide_int most = (wide_int)1 << MOST_BITS;
    wide_int result = 0;

    if (!scales && (!meet_time(scope, place, &a, b) || !meet_time(scope, place, &b, a)))
        return NULL;
    if (operation >= EXPR_DIVIDE && real_of(b) == 0)
        return refuse(scope, place, "division by zero");
    const int times = (a->kind == VALUE_TIME) + (b->kind == VALUE_TIME);
    const bool is_time = times == 1 || (times == 2 && !scales);

    if (a->kind == VALUE_REAL || b->kind == VALUE_REAL)
        return real_result(scope, place, operation, real_of(a), real_of(b),
                           is_time ? VALUE_TIME : VALUE_REAL);
    if (!integer_result(operation, a->integer, b->integer, &result) || result > most ||
        result < -most)
        return refuse(scope, place, "the result is out of range");
    return value_of_integer(scope->arena, is_time ? VALUE_TIME : VALUE_INTEGER, result);
}

static const struct value *flags_result(struct scope *scope, struct place place,
                                        enum operation operation, const struct field_def *field,
                                        const struct value *a, const struct value *b)
{
    if (!(a = convert(scope, place, field, a)) || !(b = convert(scope, place, field, b)))
        return NULL;
    struct value *result = value_unknown(scope->arena, field);

    if (a->kind != VALUE_UNKNOWN && b->kind != VALUE_UNKNOWN) {
        result->kind = VALUE_FLAGS;
        integer_result(operation, a->integer, b->integer, &result->integer);
    }
    return result;
}

static bool is_flag_words(struct scope *scope, const struct value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_WORD ||
           (value->kind == VALUE_SCALAR && !as_number(scope, value));
}

/* Words have no bits until they meet a field, so they combine as sets. */
static const struct value *set_result(struct scope *scope, struct place place,
                                      enum operation operation, const struct value *a,
                                      const struct value *b)
{
    struct value *result = value_new(scope->arena, VALUE_LIST);

    for (size_t i = 0; i < items_count(a) + items_count(b); i++) {
        const bool from_a = i < items_count(a);
        const struct value *item = from_a ? items_at(a, i) : items_at(b, i - items_count(a));
        const enum truth shared = values_compare(scope, place, EXPR_IN, item, from_a ? b : a);

        if (shared == TRUTH_ERROR)
            return NULL;
        if (shared == TRUTH_UNKNOWN)
            return value_unknown(scope->arena, NULL);
        if (shared == TRUTH_TRUE ? from_a && operation != EXPR_BIT_XOR : operation != EXPR_BIT_AND)
            list_append(scope->arena, result, item);
    }
    return result;
}

const struct value *calculate(struct scope *scope, struct place place, enum operation operation,
                              const struct value *a, const struct value *b)
{
    const struct field_def *field = constants_field(a) ? constants_field(a) : constants_field(b);

    if (operation <= EXPR_BIT_AND && field && field->kind == FIELD_FLAGS)
        return flags_result(scope, place, operation, field, a, b);
    if (operation <= EXPR_BIT_AND && !a->field && !b->field &&
        (is_flag_words(scope, a) || is_flag_words(scope, b)) &&
        (operation == EXPR_BIT_OR || (a->kind != VALUE_INTEGER && b->kind != VALUE_INTEGER)))
        return set_result(scope, place, operation, a, b);
    if (!(a = need_number(scope, place, a)) || !(b = need_number(scope, place, b)))
        return NULL;
    if (a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN)
        return value_unknown(scope->arena, NULL);
    return number_result(scope, place, operation, a, b);
}
