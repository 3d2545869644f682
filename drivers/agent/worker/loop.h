/* The agent's side of wait.h and ends.h. */
#ifndef RDMASPEC_AGENT_WORKER_LOOP_H
#define RDMASPEC_AGENT_WORKER_LOOP_H

#include "drivers/sdk/table.h"

#include <json-c/json.h>

/* What a waiting call would have the agent do meanwhile. */
struct pause {
    int64_t until; /* it may sleep until then; 0 if it is polling */
    int fd;        /* or until this is readable; -1 for none */
};

/* One turn on behalf of all the calls that are waiting. */
void loop_turn(const struct pause *pauses, size_t count);

/* Marks the start of a request, from which the first turn of a wait may be late. */
void loop_begin_request(void);

/* One turn, with no sleep, between the steps of a series. False if that has been cancelled. */
bool loop_between_steps(void);

/* One turn between requests. */
void loop_idle(void);

/*
 * Takes a note for the engine itself, and waits for its answer, which comes even to a step that is
 * cancelled. The caller owns the message. NULL if the engine has gone.
 */
json_object *loop_ask_engine(json_object *note);

/* Runs the ends that the request lists, and sends each one's outcome. */
void ends_run(const struct operation *operation, json_object *request);

/* Hands the engine's notes to the running ends, if any. True if a note has come. */
bool ends_collect_notes(void);

/*
 * Before a call gives up: for how long the engine has stalled, and so held up the notes of this
 * step, since the call last asked. 0 unless it is an end that has its link to another agent.
 */
int64_t ends_held_up(const struct call *call);

/* Lets the other ends run. False, at once, if the call has this agent to itself. */
bool ends_give_way(struct call *call, struct pause pause);

#endif
