/*
 * The agents of one case. Whatever goes wrong with one of them is recorded in the outcome, under
 * the name of the step in progress, and the function that noticed gives false or NULL.
 */
#ifndef RDMASPEC_RUN_CREW_H
#define RDMASPEC_RUN_CREW_H

#include "engine/run/lab.h"
#include "engine/run/outcome.h"
#include "engine/run/wire.h"

struct member {
    struct agent *agent;
    const char *name;       /* NULL in a test without peers */
    const char *interfaces; /* for RDMASPEC_INTERFACES, or NULL */
    unsigned int awaited;   /* replies that it owes */
    bool has_turn;
    bool begun;
    bool paused;
    bool gone; /* crashed, killed or lost */
    bool output_taken;
};

/* A deadline that was brought forward for a hang that is expected, and holds only for that hang. */
struct hurry {
    bool (*expects)(void *context, const char *failure); /* NULL if there is no hurry */
    void *context;
    int64_t deadline, allowed; /* the crew's own, to go back to */
    bool met;                  /* the hang has come */
};

struct crew {
    struct lane *lane;
    struct outcome *outcome;
    struct member *members;
    size_t count;
    int64_t deadline;
    int64_t allowed; /* how long that was, for messages */
    struct hurry hurry;
    const char *step;
    size_t step_peer;
    struct place place;
    struct place home; /* the test's, for what belongs to no step */
    bool troubled;     /* by a crash, a timeout or a failed teardown */
};

/* `names` has `count` items, which may be NULL. It starts nothing yet. */
void crew_form(struct crew *crew, struct lane *lane, struct outcome *outcome,
               const char *const *names, size_t count);

/* Gives each member a supervisor. */
bool crew_connect(struct crew *crew);

/* Waits until the case may run on all its hosts. End the turn whatever this gives. */
bool crew_take_turn(struct crew *crew, bool serial);
void crew_end_turn(struct crew *crew, bool serial);

/* Gives each member a worker for the driver, started with `env`, which may be NULL. */
bool crew_start(struct crew *crew, const struct catalog *catalog, const struct value *env);

/* Sends `begin` to each member for its target. `targets` is NULL if the driver has none. */
bool crew_begin(struct crew *crew, const char *const *targets, unsigned int hosts,
                const char *artifacts);

/* One member's facts, in the arena; `*banner` is set if `banner` is given. */
const struct value *crew_facts(struct crew *crew, size_t peer, const char *target,
                               unsigned int hosts, struct arena *arena, const char **banner);

/* Ends the steps in progress. False if the case has failed. */
bool crew_cancel(struct crew *crew);

/* Ends what is in progress, and tears down on every member that is still there. */
void crew_tear_down(struct crew *crew);

/* Collects the output of a case that failed, and replaces the workers if they are `suspect`. */
void crew_dismiss(struct crew *crew, bool suspect);

/* Frees the agents for the next crew. */
void crew_release(struct crew *crew);

void crew_allow(struct crew *crew, int64_t nanoseconds);
/* Allows less than is left, unless `expects` then disowns the failure that timing out would be. */
void crew_hurry(struct crew *crew, int64_t nanoseconds,
                bool (*expects)(void *context, const char *failure), void *context);
void crew_end_hurry(struct crew *crew);
/* `step` must last until the next call. */
void crew_set_step(struct crew *crew, const char *step, size_t peer, struct place place);
/* "STEP on PEER: text". */
void crew_fail(struct crew *crew, enum blame blame, const char *format, ...) PRINTF_LIKE(3);
/* False, after a failure, if the deadline has passed or the run is interrupted. */
bool crew_in_time(struct crew *crew);

/* Both take ownership of the request. */
void crew_send(struct crew *crew, size_t peer, json_object *request, unsigned int replies);
json_object *crew_ask(struct crew *crew, size_t peer, json_object *request);

/* Takes ownership of the request, and gives the supervisor's reply with `key`. */
json_object *crew_ask_supervisor(struct crew *crew, size_t peer, json_object *request,
                                 const char *key);

/* The next reply or note from any member. The caller owns it. */
json_object *crew_hear(struct crew *crew, size_t *peer);

/* Records a reply's `misuse` or `failure`, and is false if it has one. */
bool crew_accept(struct crew *crew, size_t peer, const json_object *reply);

/* Records a message's event, if it is one. */
bool crew_take_event(struct crew *crew, size_t peer, const json_object *message);

/* Records that the member's supervisor has vanished or does not answer. */
void crew_lose(struct crew *crew, size_t peer);

/* Ends the member's worker: with `at_once`, by SIGKILL. */
void crew_stop(struct crew *crew, size_t peer, bool at_once);
bool crew_pause(struct crew *crew, size_t peer, bool paused);

#endif
