/* Whether a known issue's `fails` is narrow enough. Each answers as vacuous() does, or is true. */
#ifndef RDMASPEC_SPEC_CHECK_KNOWN_PATTERN_H
#define RDMASPEC_SPEC_CHECK_KNOWN_PATTERN_H

#include "engine/spec/load/test.h"

/* `pattern` is the entry's, expanded. `test` may be NULL. */
bool known_pattern_check(const struct value *entry, const char *pattern, const struct test *test,
                         struct problems *problems);

/* For a pattern that is found in the text: it must not end, or begin, inside a value. */
bool known_pattern_check_match(const struct value *entry, const char *pattern, const char *text,
                               struct problems *problems);

#endif
