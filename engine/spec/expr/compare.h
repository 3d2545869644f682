/* Equality, order and membership between values of different kinds. */
#ifndef RDMASPEC_SPEC_EXPR_COMPARE_H
#define RDMASPEC_SPEC_EXPR_COMPARE_H

#include "engine/spec/expr/expr.h"
#include "engine/spec/expr/scope.h"

/* NULL for TRUTH_ERROR. */
const struct value *truth_value(struct scope *scope, enum truth truth);

/* Whether a value holds when it stands alone as a condition. */
enum truth value_truth(struct scope *scope, struct place place, const struct value *value);

/* `operation` is one from EXPR_IN to EXPR_AT_LEAST. */
enum truth values_compare(struct scope *scope, struct place place, enum operation operation,
                          const struct value *a, const struct value *b);

/* With `capture`, adds to it what regex_search does. */
enum truth value_matches(struct scope *scope, struct place place, const struct value *text,
                         const struct value *pattern, struct buffer *capture);

/* The field whose constants give words their meaning beside this value; NULL if it has none. */
const struct field_def *constants_field(const struct value *value);

#endif
