/* One step or resource of one case, with its names resolved and its arguments typed. */
#ifndef RDMASPEC_SPEC_STEPS_ACTION_H
#define RDMASPEC_SPEC_STEPS_ACTION_H

#include "engine/spec/expr/scope.h"

enum action_kind {
    ACTION_OPERATION,
    ACTION_CREATE,
    ACTION_DEFAULT, /* makes a default resource, so that its fields can be read */
    ACTION_DESTROY,
    ACTION_ASSERT,
    ACTION_SKIP,
    ACTION_KILL,
    ACTION_RESTART,
    ACTION_PAUSE,
    ACTION_RESUME,
};

struct action {
    enum action_kind kind;
    int peer;
    struct place place;
    const char *title;                     /* "poll_cq", "create buf" */
    const struct operation_def *operation; /* ACTION_OPERATION's */
    const struct type_def *type;           /* of what is created */
    const char *resource;                  /* what is created or destroyed */
    const struct value *as;                /* the step's, expanded; or NULL */
    const struct value *args;              /* or the condition to assert, or why to skip */
    const struct field_def *results;       /* NULL if the operation is not known */
    struct resource *ends;                 /* two for each link, if it is two-ended */
    size_t end_count;
    uint64_t instances; /* of the array that it destroys; else 0 */
    bool optional;      /* a library that lacks it skips the case */
};

#endif
