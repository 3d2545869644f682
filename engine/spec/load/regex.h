/* PCRE2 searches in text that may not be valid UTF-8. */
#ifndef RDMASPEC_SPEC_LOAD_REGEX_H
#define RDMASPEC_SPEC_LOAD_REGEX_H

#include "engine/spec/load/problem.h"

struct regex;

/* NULL after a complaint. */
struct regex *regex_compile(const char *pattern, struct place place, struct problems *problems);

enum search {
    SEARCH_MISSED,
    SEARCH_FOUND,
    SEARCH_GAVE_UP, /* it passed PCRE2's limits, so the answer is not known */
};

/* With `capture`, adds to it the first group, or the whole match if there is no group. */
enum search regex_search(const struct regex *regex, const char *text, struct buffer *capture);
/* Whether the pattern is a regex that is found in each of the texts, which end with NULL. */
bool regex_matches_all(const char *pattern, const char *const *texts);
void regex_free(struct regex *regex);

#endif
