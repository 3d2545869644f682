/*
 * What names mean at one point of one case. Checking and running use the same code: when checking,
 * whatever only a run could tell is VALUE_UNKNOWN. Evaluating changes nothing, here or on a peer.
 */
#ifndef RDMASPEC_SPEC_EXPR_SCOPE_H
#define RDMASPEC_SPEC_EXPR_SCOPE_H

#include "engine/spec/expr/bindings.h"
#include "engine/spec/expr/truth.h"
#include "engine/spec/load/test.h"

#define INDEX_UNKNOWN UINT64_MAX

struct loop {
    const struct loop *outer;
    const char *alias; /* or NULL */
    const struct value *round;
    const struct value *steps;
    wide_int sure_rounds; /* how many there will be if all steps pass; 0 if that is not known */
};

struct macro_call {
    const struct macro_call *caller; /* or NULL */
    const char *name;
    struct place place;
    const struct value *macro;
    const struct value *args; /* a map of every argument, expanded */
};

/* A default resource whose fields an expression would read, but which has not been made. */
struct missing_default {
    const struct type_def *type; /* NULL if there is none */
    int peer;
    struct place place;
};

/* Asks the first peer about its PATH, for have(). */
struct program_finder {
    enum truth (*has)(void *context, const char *program);
    void *context;
};

struct scope {
    const struct test *test;
    struct arena *arena; /* scratch: a walk resets it before each step */
    struct problems *problems;
    /* If set, an evaluation that lacks a default says so here, and fails with no complaint. */
    struct missing_default *missing;
    const uint64_t *indices;          /* for each axis; NULL leaves them all unknown */
    const struct value *const *facts; /* for each peer; NULL leaves them unknown */
    const struct value *workers; /* for each peer, a map whose `env` is over that fact; or NULL */
    const struct value *known;   /* a list of the known issues that the case may have */
    struct program_finder programs; /* zeroed unless the case is running */
    bool checking;
    int peer; /* whose resource a bare name means */
    struct bindings bindings;
    const struct value *result; /* inside `expect` */
    const struct loop *loop;
    const struct macro_call *call;
    const struct value *index;  /* inside the arguments of an array's item */
    const struct value *thread; /* inside `together` */
    const char *thread_suffix;  /* ends the worker's names for what this thread makes; or NULL */
    uint64_t steps_begun;       /* resources too; random() draws anew for each */
    struct buffer *witnesses;   /* if set, collects "name = value" for each name that is read */
    unsigned int doubts;        /* in a check, how many conditions around this point may be false */
    uint64_t axes_read;         /* one bit for each */
    uint64_t axes_expanding;
};

/* Checking with no axis known, when every branch is followed. */
static inline bool scope_is_abstract(const struct scope *scope)
{
    return scope->checking && !scope->indices;
}

/* What the test itself sets that variable to for the peer, or NULL. */
static inline const struct value *scope_variable(const struct scope *scope, int peer,
                                                 const char *name)
{
    return scope->workers ? map_get(map_get(scope->workers->items[peer], "env"), name) : NULL;
}

/* The same point of the case, for a question whose failure must go no further than `problems`. */
struct scope scope_aside(const struct scope *scope, struct problems *problems);

/* Complains unless a new resource of `peer`, or a result, may take this name. */
bool scope_check_new_name(struct scope *scope, int peer, const char *name, struct place place);

/* Splits an optional "PEER." from a name; `*peer` changes only if there is one. */
bool scope_split_peer(struct scope *scope, const struct value *text, int *peer, const char **name);

/* The peer that a scalar names, or PEER_UNKNOWN. */
bool scope_find_peer(struct scope *scope, const struct value *name, int *peer);

struct resource {
    int peer;
    const char *name;
    const struct type_def *type; /* NULL if it is not known */
    const struct binding *bound; /* NULL for a default that is not made yet */
    uint64_t instances;          /* if it is a whole array; else 0 */
};

/* In a name, this stands for an index that a check does not know. */
#define UNKNOWN_INDEX "?"

/* An array's item. False if a run has not made it. */
bool scope_find_item(struct scope *scope, const struct resource *array, uint64_t index,
                     struct resource *item);

/* A bare name is scope->peer's, or else that of the only peer that has it. */
bool scope_find_resource(struct scope *scope, const char *text, struct resource *resource);
/* The same for an argument, complaining if there is none. */
bool scope_need_resource(struct scope *scope, const struct value *name, struct resource *resource);
/* For a step that acts on it. Its fields can be read whatever has become of it. */
bool scope_check_not_lost(struct scope *scope, const struct resource *resource,
                          const struct value *name);
/* A binding's value, in a form that another thread's step cannot change. */
const struct value *scope_value_of(const struct scope *scope, const struct binding *binding);
/* NULL for a default that has not been made: see `missing`. */
const struct value *scope_resource_fields(struct scope *scope, const struct resource *resource,
                                          struct place place);

void scope_suggest_resources(const struct scope *scope, struct suggestion *suggestion);

#endif
