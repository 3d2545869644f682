/* Goes through a case's resources and steps: to check them, or with a performer to run them. */
#ifndef RDMASPEC_SPEC_STEPS_WALK_H
#define RDMASPEC_SPEC_STEPS_WALK_H

#include "engine/spec/expr/compare.h"
#include "engine/spec/steps/action.h"
#include "engine/spec/steps/upcoming.h"

struct reply {
    const struct value *result; /* its `field` is the action's results */
    const char *unsupported;    /* why to skip, if the spec expected success; or NULL */
    int peer;                   /* whose result it is */
    const struct reply *next;   /* that of an end with another errno, to be judged as well */
};

/* What running a case adds to checking it. A function that gives false has recorded why. */
struct performer {
    /* Also binds the resources that the action made or changed. */
    bool (*perform)(struct performer *performer, const struct action *action, struct reply *reply);
    /* Asked in each round of a loop, which might otherwise never notice the deadline. */
    bool (*in_time)(struct performer *performer, struct place place);
    void (*fail)(struct performer *performer, struct place place, const char *text,
                 const char *detail);
    void (*unsupported)(struct performer *performer, struct place place, const char *text);
};

struct walk {
    struct scope *scope;
    struct performer *performer; /* NULL for a check */
    struct position *position;   /* NULL outside the resources and the steps */
    const char *skip; /* the reason of the step that ended a run so; in the scope's arena */
};

/* Each is false if the case is over. A check goes on to the end, to find every mistake. */
bool walk_resources(struct walk *walk);
/* Judges `skip` now that the resources exist, and sets `*reason` if the case is to be skipped. */
bool walk_skips(struct walk *walk, const char **reason);
bool walk_steps(struct walk *walk);

#endif
