/* What a walk through a case has, and what it asks of whoever runs the case. */
#ifndef RDMASPEC_SPEC_STEPS_PERFORMER_H
#define RDMASPEC_SPEC_STEPS_PERFORMER_H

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
    /* When a loop of this time, which starts now, is over. --timeout-scale lengthens a wait. */
    int64_t (*time_loop)(struct performer *performer, int64_t nanoseconds, bool is_wait);
    void (*fail)(struct performer *performer, struct place place, const char *text,
                 const char *detail);
    void (*unsupported)(struct performer *performer, struct place place, const char *text);
};

struct walk {
    struct scope *scope;
    struct performer *performer; /* NULL for a check */
    struct position *position;   /* NULL outside the resources and the steps */
    const char *skip;      /* the reason of the step that ended a run so; in the scope's arena */
    struct buffer callers; /* of the macro in which a run ended; the owner frees it */
};

#endif
