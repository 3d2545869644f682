/* Carries out a case's actions on its peers. */
#ifndef RDMASPEC_RUN_PERFORM_H
#define RDMASPEC_RUN_PERFORM_H

#include "engine/run/peers/peers.h"
#include "engine/spec/steps/walk.h"

struct case_performer {
    struct performer performer; /* first, so that its functions can find the rest */
    struct walk walk;
    struct scope *scope;
    struct peers *peers;
    bool (*restart)(void *context, size_t peer);
    void *context;
    struct buffer step; /* the name of the one in progress, which outlasts the scope's arena */
};

void case_performer_init(struct case_performer *self, struct scope *scope, struct peers *peers);
void case_performer_free(struct case_performer *self);

#endif
