#include "engine/spec/expr/numbers.h"

#include "engine/spec/expr/convert.h"

const struct value *need_number(struct scope *scope, struct place place, const struct value *value)
{
    const struct value *number = value->kind == VALUE_UNKNOWN ? value : as_number(scope, value);

    if (!number)
        complain(scope->problems, place, "%s is not a number", value_shown(scope->arena, value));
    return number;
}

double real_of(const struct value *number)
{
    return number->kind == VALUE_REAL ? number->real : (double)number->integer;
}

bool meet_time(struct scope *scope, struct place place, const struct value **time,
               const struct value *other)
{
    if ((*time)->kind != VALUE_TIME || other->kind == VALUE_TIME || real_of(other) == 0)
        return true;
    if (!other->field || !other->field->unit_ns)
        return complain(scope->problems, place, "%s is a time, but %s has no unit",
                        value_text(scope->arena, *time), value_text(scope->arena, other));
    struct value *real = value_new(scope->arena, VALUE_REAL);

    real->real = (double)(*time)->integer / (double)other->field->unit_ns;
    *time = real;
    return true;
}

enum truth numbers_order(struct scope *scope, struct place place, const struct value *a,
                         const struct value *b, int *order)
{
    if (!(a = need_number(scope, place, a)) || !(b = need_number(scope, place, b)))
        return TRUTH_ERROR;
    if (a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    if (!meet_time(scope, place, &a, b) || !meet_time(scope, place, &b, a))
        return TRUTH_ERROR;
    if (a->kind == VALUE_REAL || b->kind == VALUE_REAL)
        *order = (real_of(a) > real_of(b)) - (real_of(a) < real_of(b));
    else
        *order = (a->integer > b->integer) - (a->integer < b->integer);
    return TRUTH_TRUE;
}
