/* Carries out the actions of one of a case's threads on its peers. */
#ifndef RDMASPEC_RUN_PERFORM_H
#define RDMASPEC_RUN_PERFORM_H

#include "engine/run/series/series.h"
#include "engine/spec/steps/walk.h"

struct case_performer {
    struct performer performer; /* first, so that its functions can find the rest */
    struct walk *walk;
    struct scope *scope;
    struct peers *peers;
    struct thread *thread;
    bool (*restart)(void *context, size_t peer);
    void *context;
    struct series series;
    struct buffer step; /* the name of the one in progress, which outlasts the scope's arena */
};

void case_performer_init(struct case_performer *self, struct walk *walk, struct thread *thread);
/* For a walk that has ended early. If the cause lay in it, tells the outcome so, and gives true. */
bool case_performer_conclude(struct case_performer *self);
void case_performer_free(struct case_performer *self);

#endif
