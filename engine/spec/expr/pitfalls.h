/*
 * Ways of writing a condition that cannot mean what its writer meant. Each function passes what is
 * sound, and otherwise answers as vacuous() does.
 */
#ifndef RDMASPEC_SPEC_EXPR_PITFALLS_H
#define RDMASPEC_SPEC_EXPR_PITFALLS_H

#include "engine/spec/expr/expr.h"
#include "engine/spec/expr/scope.h"

/* `value` is that of `expr`, which is a whole condition or else an operand of and, or or not. */
bool check_as_condition(struct scope *scope, const struct expr *expr, const struct value *value,
                        bool is_whole);

/* `a` and `b` are the values of the comparison's operands. */
bool check_comparison(struct scope *scope, const struct expr *comparison, const struct value *a,
                      const struct value *b);

/* For text from a run, that is to be told from one or more texts of the spec. */
bool check_line_end(struct scope *scope, struct place place, const struct value *actual,
                    const struct value *written);

/* For a regex that is to say something about a text. */
bool check_regex_chooses(struct scope *scope, struct place place, const struct value *pattern);

#endif
