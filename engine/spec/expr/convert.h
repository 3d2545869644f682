/* Reading a value as the type of the field that it meets. */
#ifndef RDMASPEC_SPEC_EXPR_CONVERT_H
#define RDMASPEC_SPEC_EXPR_CONVERT_H

#include "engine/spec/expr/scope.h"

/*
 * For the kinds that hold one plain value, and for flags; `field->list` is the caller's affair.
 * A complaint is at the value's own place, or else at `place`, and then the answer is NULL.
 */
const struct value *convert(struct scope *scope, struct place place, const struct field_def *field,
                            const struct value *value);

/* An integer, a real or a time; NULL, with no complaint, if the value is none of them. */
const struct value *as_number(struct scope *scope, const struct value *value);

/* Whether it is the word for no flags. */
bool is_none(const struct value *value);

/* Text such as `a|b`, as a list. */
const struct value *split_flag_words(struct arena *arena, const struct value *value);

void suggest_constants(const struct constant_set_def *set, struct suggestion *suggestion);

#endif
