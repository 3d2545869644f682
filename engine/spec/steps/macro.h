/* Calling a macro. */
#ifndef RDMASPEC_SPEC_STEPS_MACRO_H
#define RDMASPEC_SPEC_STEPS_MACRO_H

#include "engine/spec/expr/scope.h"

/* Evaluates a step's `call`, with the arguments in `arena`. False on failure. A check that does not
 * know which macro it is leaves `macro` NULL. */
bool macro_call_read(struct scope *scope, const struct value *step, struct arena *arena,
                     struct macro_call *call);

/* "in NAME, called at FILE:LINE". */
const char *macro_call_text(const struct macro_call *call, struct arena *arena);

#endif
