/* The cases of a run, in order. They are generated as they are needed, and never stored. */
#ifndef RDMASPEC_PLAN_PLAN_H
#define RDMASPEC_PLAN_PLAN_H

#include "engine/plan/combinations.h"
#include "engine/plan/selection.h"

/* Where a test's peers run. */
struct target {
    const char *name;                 /* as cases show it; NULL if the driver has no targets */
    const char *const *of_peer;       /* each peer's device or provider */
    const struct value *const *facts; /* each peer's; NULL if its cases cannot run */
    const struct value *known;        /* a list: the test's known issues, and its profiles' */
    const char *skip;                 /* why they cannot, if that is no failure */
    const char *failure;
    bool stands_for_none; /* there is no target, and the whole test is one case */
};

struct plan_entry {
    const struct spec *spec;
    const struct test *test; /* NULL if the spec is broken: that is one case */
    const char *title;
    const char *long_title; /* with its whole path, if its stem is another file's too; or NULL */
    const struct target *targets;
    size_t target_count;
};

struct plan {
    struct arena arena;
    const struct selection *selection;
    struct plan_entry *entries;
    size_t entry_count;
    uint64_t case_count; /* this and the next, once the cases have been counted */
    struct selection_use use;
};

struct test_case {
    const struct plan_entry *entry;
    const struct target *target;
    const char *name;
    uint64_t indices[MOST_AXES];
};

/* Chooses the tests. Their targets are for the caller to fill in. */
void plan_make(struct plan *plan, struct spec *const *specs, size_t spec_count,
               const struct selection *selection);
/* False if an interrupt ended it. */
bool plan_count(struct plan *plan);
void plan_free(struct plan *plan);

/* Start with a cursor that is zeroed but for `plan`. */
struct plan_cursor {
    struct plan *plan;
    int64_t interruptible_from; /* see is_called_off */
    size_t entry;
    size_t target;
    uint64_t selected;
    struct combinations combinations;
    struct buffer name;
};

/* The case's name is valid until the next call. False at the end. */
bool plan_next(struct plan_cursor *cursor, struct test_case *next);
void plan_cursor_free(struct plan_cursor *cursor);

#endif
