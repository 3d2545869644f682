/* Cases' names: `STEM: TEST [target=T axis=value ...]`, escaped as TAP needs them. */
#ifndef RDMASPEC_PLAN_NAMES_H
#define RDMASPEC_PLAN_NAMES_H

#include "engine/spec/load/test.h"

/* The part before the brackets. */
const char *test_title(const char *stem, const char *name, struct arena *arena);

/* Adds the brackets, unless they would be empty. `test` and `target` may be NULL. */
void add_case_values(struct buffer *name, const struct test *test, const char *target,
                     const uint64_t *indices, struct arena *arena);

/* The label that an axis's value has, from the way that a name prints it. */
const char *label_from_name(const char *printed, struct arena *arena);

#endif
