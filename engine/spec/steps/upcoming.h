/*
 * The resources that a case is yet to create, for a driver that must choose now how to open what
 * they will be made from. It is a forecast: what only a later step can tell is left out.
 */
#ifndef RDMASPEC_SPEC_STEPS_UPCOMING_H
#define RDMASPEC_SPEC_STEPS_UPCOMING_H

#include "engine/spec/expr/scope.h"

/* Where a walk is: among the resources, or in a list of steps. */
struct position {
    struct position *outer; /* that of the loop or the call around these steps, or NULL */
    const struct value *items;
    const struct macro_call *call; /* whose steps they are, or NULL */
    size_t index;
    uint64_t item; /* of an array that is being made */
    int peer;      /* whose copy of the resource */
    bool begun;    /* the item's own action has started, so it is no longer to come */
};

struct upcoming {
    const struct type_def *type;
    const char *name;
    const struct value *args;
};

struct upcoming_query {
    int peer;
    const struct value *types; /* a list of their names */
    size_t index;              /* how many such resources to pass over */
};

/* `position` is NULL between the resources and the steps. False if there is no such resource. */
bool upcoming_find(const struct scope *scope, const struct position *position,
                   const struct upcoming_query *query, struct upcoming *upcoming);

#endif
