/* The value of a dotted name: an axis, a result, a resource's field or a fact. */
#ifndef RDMASPEC_SPEC_EXPR_LOOKUP_H
#define RDMASPEC_SPEC_EXPR_LOOKUP_H

#include "engine/spec/expr/scope.h"

/* An axis's value may hold a `$`, which is expanded where the axis is read. */
typedef const struct value *expander(struct scope *scope, const struct value *value);

/* In an expression, where constants and axis values are words too. NULL on failure. */
const struct value *lookup_word(struct scope *scope, const char *name, struct place place,
                                expander *expand);

/*
 * After a dollar sign. Dotted parts that follow a plain value are left as text, as in
 * `$name.txt`: `*used` is how much of the name was read.
 */
const struct value *lookup_dollar(struct scope *scope, const char *name, struct place place,
                                  expander *expand, size_t *used);

#endif
