/* Carries out a case's actions on its crew. */
#ifndef RDMASPEC_RUN_PERFORM_H
#define RDMASPEC_RUN_PERFORM_H

#include "engine/run/crew.h"
#include "engine/spec/walk.h"

struct stage {
    struct performer performer; /* first, so that its functions can find the rest */
    struct scope *scope;
    struct crew *crew;
    struct buffer step; /* the name of the one in progress, which outlasts the scope's arena */
};

void stage_set(struct stage *stage, struct scope *scope, struct crew *crew);
void stage_free(struct stage *stage);

#endif
