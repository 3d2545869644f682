/* From a test's `matrix`, whose bounds may be expressions, to its axes. */
#ifndef RDMASPEC_SPEC_EXPR_MATRIX_H
#define RDMASPEC_SPEC_EXPR_MATRIX_H

#include "engine/spec/load/test.h"

/* Follows spec_load. A test whose matrix is at fault is dropped, after a complaint. */
void spec_read_matrices(struct spec *spec);

#endif
