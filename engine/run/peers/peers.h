/*
 * The agents of one case. Whatever goes wrong with one of them is recorded in the outcome, under
 * the name of the step in progress, and the function that noticed gives false or NULL.
 */
#ifndef RDMASPEC_RUN_PEERS_PEERS_H
#define RDMASPEC_RUN_PEERS_PEERS_H

#include "engine/run/testbed/testbed.h"
#include "engine/run/trace/trace.h"
#include "engine/run/verdict/outcome.h"

struct peer_state {
    struct agent *agent;
    const char *name;           /* NULL in a test without peers */
    const char *interfaces;     /* for RDMASPEC_INTERFACES, or NULL */
    const struct value *worker; /* a map of its `env` and `wrap`, or NULL */
    const char *start_request;  /* as JSON; a warm worker serves if it had the same */
    unsigned int awaited;       /* replies that it owes */
    const char *thread_step;    /* one that a thread is waiting for here, or NULL */
    struct place thread_place;
    bool holds_lock;
    bool begun;
    bool paused;
    bool gone; /* crashed, killed or lost */
    bool output_taken;
};

/* A hang that a known issue expects, and that is given less time. */
struct known_hang {
    bool (*expects)(void *context, const char *failure); /* NULL if there is none */
    void *context;
    int64_t allowed;
};

/* A deadline that was brought forward for that hang, and holds only for it. */
struct short_deadline {
    int64_t deadline, allowed; /* the case's own, to go back to */
    bool in_force;
    bool met; /* the hang has come */
};

struct kernel_report {
    const char *id;
    const char *text;
    size_t peer;              /* the first that sent it */
    const char *why_harmless; /* NULL if it has failed the case */
    bool is_shown_whole;
};

struct peers {
    int64_t number; /* tells this case's events from those of the agents' earlier ones */
    struct job_slot *job_slot;
    struct outcome *outcome;
    struct trace *trace; /* NULL without --trace */
    struct peer_state *states;
    size_t count;
    int64_t deadline;
    int64_t allowed;     /* how long that was, for messages */
    int64_t looked_past; /* the last deadline after which the peers were heard once more */
    struct known_hang known_hang;
    struct short_deadline short_deadline;
    json_object *mail; /* while there are threads: a list of what has come for them */
    struct kernel_report *reports;
    size_t report_count;
    const char *step;
    size_t step_peer;
    struct place place;
    struct place home; /* the test's, for what belongs to no step */
    bool troubled;     /* by a crash, a timeout or a failed teardown */
};

/* `names` has `count` items, which may be NULL. A `title` begins the trace. */
void peers_init(struct peers *peers, struct job_slot *job_slot, struct outcome *outcome,
                const char *title, const char *const *names, size_t count);

/* Ends the trace, and frees the agents for the next case. */
void peers_release(struct peers *peers);

/* `step` must last until the next call. */
void peers_set_step(struct peers *peers, const char *step, size_t peer, struct place place);
/* "STEP on PEER: text". */
void peers_fail(struct peers *peers, enum blame blame, const char *format, ...) PRINTF_LIKE(3);

/* Else they only ask about targets, before the header is written and with no other thread. */
bool peers_run_a_case(const struct peers *peers);

/* A line on standard error, for whoever watches the run. */
void peers_notice(const char *format, ...) PRINTF_LIKE(1);

/* The text that peers_fail would record. The caller frees it. */
char *peers_failure_text(const struct peers *peers, size_t peer, const char *what);

/* A wait of rdmaspec's own, which --timeout-scale lengthens but never shortens. */
int64_t peers_patience(const struct peers *peers, int64_t nanoseconds);

#endif
