/* Known issues that are kept apart from the specs: in a file for --known, or in a profile. */
#ifndef RDMASPEC_SPEC_CHECK_KNOWN_FILE_H
#define RDMASPEC_SPEC_CHECK_KNOWN_FILE_H

#include "engine/spec/load/test.h"

/* A list of entries, each with one `test` at most; NULL after a complaint. */
const struct value *known_file_load(const char *path, struct arena *arena,
                                    struct problems *problems);

/* Whether the entry's `test`, if it has one, is that test's name or a pattern of it. */
bool known_entry_names(const struct value *entry, const struct test *test);

/* An entry is for the one test that it names; or of several, for those in which it makes sense. */
bool known_entry_fits(const struct value *entry, const struct test *test);

/* The same, but what makes no sense in the one test that the entry names is a problem. */
bool known_entry_try(const struct value *entry, const struct test *test, struct problems *problems);

/* Says why the entry fits no test of these specs. */
void known_entry_complain(const struct value *entry, struct spec *const *specs, size_t count,
                          struct problems *problems);

#endif
