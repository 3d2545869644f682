/* The functions of expressions. */
#ifndef RDMASPEC_SPEC_EXPR_FUNCTIONS_H
#define RDMASPEC_SPEC_EXPR_FUNCTIONS_H

#include "engine/spec/expr/compare.h"

/* NULL on failure. */
const struct value *call_function(struct scope *scope, const struct expr *call,
                                  const struct value *arguments);

#endif
