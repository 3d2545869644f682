/* Integers, reals and times in expressions. Nothing wraps around: an overflow is an error. */
#ifndef RDMASPEC_SPEC_ARITHMETIC_H
#define RDMASPEC_SPEC_ARITHMETIC_H

#include "engine/spec/compare.h"

/* `operation` is one from EXPR_BIT_OR to EXPR_REMAINDER. NULL after a complaint. */
const struct value *calculate(struct scope *scope, struct place place, enum operation operation,
                              const struct value *a, const struct value *b);

/* Gives TRUTH_TRUE once `*order` is set, as strcmp would set it. */
enum truth numbers_order(struct scope *scope, struct place place, const struct value *a,
                         const struct value *b, int *order);

#endif
