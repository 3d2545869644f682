/* The value of a dotted name: an axis, a result, a resource's field or a fact. */
#ifndef RDMASPEC_SPEC_LOOKUP_H
#define RDMASPEC_SPEC_LOOKUP_H

#include "engine/spec/scope.h"

/* In an expression, where constants and axis values are words too. NULL on failure. */
const struct value *lookup_word(struct scope *scope, const char *name, struct place place);

/*
 * After a dollar sign. Dotted parts that follow a plain value are left as text, as in
 * `$name.txt`: `*used` is how much of the name was read.
 */
const struct value *lookup_dollar(struct scope *scope, const char *name, struct place place,
                                  size_t *used);

#endif
