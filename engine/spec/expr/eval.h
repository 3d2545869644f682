/* Evaluating conditions, and the `$` in values. */
#ifndef RDMASPEC_SPEC_EXPR_EVAL_H
#define RDMASPEC_SPEC_EXPR_EVAL_H

#include "engine/spec/expr/compare.h"

/* NULL on failure. */
const struct value *evaluate(struct scope *scope, const struct expr *expr);

/* A bare expression, as in `when`. If there is none, it holds. */
enum truth condition(struct scope *scope, const struct value *text);

/* The same with no complaint: what cannot be judged at this point is TRUTH_UNKNOWN. */
enum truth condition_so_far(const struct scope *scope, const struct value *text);

/* Replaces every `$name` and `$(expression)`, in keys too. NULL on failure. */
const struct value *expand(struct scope *scope, const struct value *value);

/* Expands and converts the value of one of the language's own keys. */
const struct value *convert_key(struct scope *scope, const char *key, enum field_kind kind,
                                const struct value *value);

#endif
