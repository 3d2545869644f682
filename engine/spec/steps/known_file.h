/* Known issues that a lab keeps apart from the specs, for --known. */
#ifndef RDMASPEC_SPEC_STEPS_KNOWN_FILE_H
#define RDMASPEC_SPEC_STEPS_KNOWN_FILE_H

#include "engine/spec/load/test.h"

/* A list of entries; NULL after a complaint. */
const struct value *known_file_load(const char *path, struct arena *arena,
                                    struct problems *problems);

/* An entry is for the test that it names; if it names none, for all in which it makes sense. */
bool known_entry_fits(const struct value *entry, const struct test *test);

/* Adds the entry to each test of a sound spec that it fits, and gives how many that was. */
size_t known_entry_add(const struct value *entry, struct spec *spec, struct problems *problems);

/* Says why the entry fits no test of these specs. */
void known_entry_complain(const struct value *entry, struct spec *const *specs, size_t count,
                          struct problems *problems);

#endif
