/* Finds the mistakes of a test that can be found with no device. */
#ifndef RDMASPEC_SPEC_CHECK_CHECK_H
#define RDMASPEC_SPEC_CHECK_CHECK_H

#include "engine/spec/load/test.h"

/* Adds to the spec's problems, and sorts them. */
void spec_check(struct spec *spec);
/* The same for several, on as many threads as there are processors. */
void specs_check(struct spec *const *specs, size_t count);

/* Whether an entry from outside the test, as from --known, makes sense in it. */
bool check_known_entry(const struct test *test, const struct value *entry,
                       struct problems *problems);

#endif
