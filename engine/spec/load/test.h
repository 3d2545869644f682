/* A spec file, and its tests with their fixtures merged in. */
#ifndef RDMASPEC_SPEC_LOAD_TEST_H
#define RDMASPEC_SPEC_LOAD_TEST_H

#include "engine/spec/load/axis.h"

enum {
    MOST_PEERS = 256
};

enum targets_mode {
    TARGETS_EACH,
    TARGETS_FIRST,
    TARGETS_PAIRS,
};

/* Where a member is a list or a map, it is never NULL. Its `$` are still to be expanded. */
struct test {
    const struct spec *spec;
    const char *name;
    struct place place;
    const char *driver;
    const struct catalog *catalog; /* NULL if the driver was not built */
    enum targets_mode targets;
    bool pairwise;
    uint64_t seed;
    const struct value *matrix; /* or NULL */
    struct axis *axes;          /* see spec_read_matrices */
    size_t axis_count;
    const struct value *tags;
    const struct value *exclude;
    const struct value *needs;
    const struct value *skip;
    struct value *known;
    const struct value *env;  /* a list of mappings, the later overriding the earlier */
    const struct value *wrap; /* a list of layers likewise, each a mapping or a command */
    const struct value *peers;
    const struct value *resources;
    const struct value *steps;
    const struct value *timeout;  /* or NULL */
    const struct value *serial;   /* or NULL */
    const struct value *profiles; /* a list of its driver's, the later overriding; or NULL */
    bool ignores_known;           /* by --no-known */
};

/* It is broken if it has problems, and then none of its tests may run. */
struct spec {
    struct arena arena;
    struct problems problems;
    const char *path;
    const char *stem; /* the file's name without folder or extension */
    struct test *tests;
    size_t test_count;
    const struct value *profile; /* or NULL */
    struct value *macros;        /* a map of its own and those that it includes */
};

/* A test without `peers` has one, with no name. */
static inline size_t test_peer_count(const struct test *test)
{
    return test->peers->count ? test->peers->count : 1;
}

static inline const char *test_peer_name(const struct test *test, size_t peer)
{
    return test->peers->count ? test->peers->items[peer]->text : NULL;
}

/* Each gives the position, or -1. */
int test_find_peer(const struct test *test, const char *name);
int test_find_axis(const struct test *test, const char *name);

bool test_has_tag(const struct test *test, const char *tag);

/* The product of the axes' sizes; it stops growing soon after MOST_CASES. */
uint64_t test_combinations(const struct test *test);

/* Fills in a test from the keys that file, fixtures and test have put together. */
bool test_build(struct test *test, const struct value *keys, uint64_t seed, struct spec *spec);

#endif
