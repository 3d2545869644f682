/* One axis of a matrix. Values are computed from their index, so a large axis takes no room. */
#ifndef RDMASPEC_SPEC_LOAD_AXIS_H
#define RDMASPEC_SPEC_LOAD_AXIS_H

#include "engine/spec/load/value.h"

enum {
    MOST_AXES = 64,
    MOST_CASES = 10000000,
};

enum axis_form {
    AXIS_LIST,
    AXIS_SUBSETS,
    AXIS_STEPS,
    AXIS_POWERS,
    AXIS_RANDOM,
    AXIS_VARIANTS,
};

struct axis {
    wide_int first;
    wide_int stride; /* the step, the factor, or how many integers there are to draw from */
    const char *name;
    const struct value *source; /* the listed values, the members or the variants */
    const struct value *pinned; /* by --set; then it is the only value */
    uint64_t count;             /* at least 1; stops growing soon after MOST_CASES */
    uint64_t declared_count;    /* once it is pinned, what `count` was */
    uint64_t seed;
    size_t fewest_members;
    enum axis_form form;
};

uint64_t seed_mix(uint64_t seed, const char *text);

bool axis_read(struct axis *axis, const char *name, const struct value *form, uint64_t seed,
               struct problems *problems);

/* Leaves one value: the one that case names print as `label`, or else a new one. */
void axis_pin(struct axis *axis, const char *label, struct arena *arena);

/* With every value that it can have without --set, under any seed. */
struct axis axis_as_declared(const struct axis *axis);

const struct value *axis_value(const struct axis *axis, uint64_t index, struct arena *arena);

/* How a case's name shows the value, before any quoting. */
const char *axis_label(const struct value *value, struct arena *arena);

/* Whether the word is one of the axis's values, or a part of one. */
bool axis_has_word(const struct axis *axis, const char *word);
void axis_suggest(const struct axis *axis, struct suggestion *suggestion);

#endif
