/* What a profile says of the targets whose facts choose it. */
#ifndef RDMASPEC_SPEC_CHECK_PROFILE_H
#define RDMASPEC_SPEC_CHECK_PROFILE_H

#include "engine/spec/load/test.h"

/* Holds its `when`, `values` and `features` to its driver, if that was built. */
bool profile_check(const struct value *profile, struct problems *problems);

/*
 * One peer's facts, with the values and the features of the test's profiles that they choose. Adds
 * those to `chosen`, a list, unless it is NULL. NULL after a complaint.
 */
const struct value *profiles_apply(const struct test *test, const struct value *facts,
                                   struct value *chosen, struct arena *arena,
                                   struct problems *problems);

/* A list of the test's own known issues, and then of those that these profiles have for it. */
const struct value *profiles_known(const struct test *test, const struct value *chosen,
                                   struct arena *arena);

#endif
