/* The keys of what stands in lists beside the steps: known issues, needs, macros and profiles. */
#ifndef RDMASPEC_SPEC_LOAD_ENTRIES_H
#define RDMASPEC_SPEC_LOAD_ENTRIES_H

#include "engine/spec/load/value.h"

/* Each complains, and is false, if the keys are wrong. `names_tests` allows `test`. */
bool known_check_keys(const struct value *entry, bool names_tests, struct problems *problems);
bool need_check_keys(const struct value *entry, struct problems *problems);
bool macro_check_keys(const struct value *macro, struct problems *problems);
bool profile_check_keys(const struct value *profile, struct problems *problems);

/* The same entries, in which each `test` is one name: a list of them gives an entry for each. */
const struct value *known_one_test_each(const struct value *entries, struct arena *arena);

/* Whether a known issue keeps its cases from running. */
bool known_forbids_running(const struct value *entry);

#endif
