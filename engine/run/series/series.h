/*
 * Sends a loop's next steps along with the one in hand, each with the outcome that it had before.
 * The worker goes on to the next only while the outcomes are those, which have been judged
 * beforehand. So no step runs after one that fails, and each is still judged in its turn.
 */
#ifndef RDMASPEC_RUN_SERIES_SERIES_H
#define RDMASPEC_RUN_SERIES_SERIES_H

#include "engine/run/threads/thread.h"
#include "engine/spec/steps/performer.h"

/* Zeroed, it is empty. */
struct series {
    struct habit *habits;  /* a table of the steps that have run in a loop */
    struct habit *current; /* that of the step in hand, or NULL */
    json_object *sent;     /* a list of the requests that are under way, or NULL */
    size_t next;           /* among those */
};

/* Sends the action's request, unless that has gone already. False if the case is over. */
bool series_send(struct series *series, struct thread *thread, const struct walk *walk,
                 const struct action *action);

/* Takes what the worker has answered, and gives the whole outcome, which the caller owns. */
json_object *series_take(struct series *series, json_object *message);

void series_free(struct series *series);

#endif
