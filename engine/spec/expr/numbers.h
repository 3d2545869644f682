/* Integers, reals and times as they meet one another. */
#ifndef RDMASPEC_SPEC_EXPR_NUMBERS_H
#define RDMASPEC_SPEC_EXPR_NUMBERS_H

#include "engine/spec/expr/scope.h"

/* An unknown value passes. NULL after a complaint. */
const struct value *need_number(struct scope *scope, struct place place, const struct value *value);
double real_of(const struct value *number);

/* A time meets a plain number only if that is 0, or a result whose unit it then takes. */
bool meet_time(struct scope *scope, struct place place, const struct value **time,
               const struct value *other);

/* Gives TRUTH_TRUE once `*order` is set, as strcmp would set it. */
enum truth numbers_order(struct scope *scope, struct place place, const struct value *a,
                         const struct value *b, int *order);

#endif
