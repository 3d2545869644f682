/* Integers, reals and times in expressions. Nothing wraps around: an overflow is an error. */
#ifndef RDMASPEC_SPEC_EXPR_ARITHMETIC_H
#define RDMASPEC_SPEC_EXPR_ARITHMETIC_H

#include "engine/spec/expr/compare.h"

/* `operation` is one from EXPR_BIT_OR to EXPR_REMAINDER. NULL after a complaint. */
const struct value *calculate(struct scope *scope, struct place place, enum operation operation,
                              const struct value *a, const struct value *b);

#endif
