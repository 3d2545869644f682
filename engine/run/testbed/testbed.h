/* What a run has to work with: its hosts, its agents and the command line's say about them. */
#ifndef RDMASPEC_RUN_TESTBED_TESTBED_H
#define RDMASPEC_RUN_TESTBED_TESTBED_H

#include "engine/base/serial_lock.h"
#include "engine/plan/plan.h"
#include "engine/run/remote/launcher.h"

#include <pthread.h>

/* An option that one peer can have to itself, as in --OPTION server=VALUE. */
struct peer_option {
    const char *option; /* without its dashes */
    const char *peer;   /* NULL for every peer */
    const char *value;
};

struct run_options {
    struct peer_option *peer_options;
    size_t peer_option_count;
    const char *kernel;    /* the guest's; "" for the default; NULL without --vm */
    const char *artifacts; /* or NULL */
    double time_scale;
    unsigned int jobs;
    bool strict;
    bool trace;
    const char *guest_setup; /* a script, or NULL */
    const char *coverage;    /* a path, or NULL */
};

/* A supervisor, and the worker that it is running, if any. */
struct agent {
    struct agent *next;
    struct host *host;
    struct connection connection;
    const struct catalog *catalog; /* NULL with no worker that is fit for a case */
    char *env;                     /* the request that started it, as JSON */
    const char *test_title;        /* of its last case; or NULL */
    const struct target *target;
    int64_t last_case; /* its number in the job slot */
    int pid;
    bool has_worker;     /* fit or not */
    bool counts_nothing; /* for gcov, as far as its last worker showed */
    bool has_swept;      /* its host, of what killed supervisors left */
    bool taken;          /* by the case in progress */
};

/* How the explorer times a case, step by step. Zeroed, a case has just its own deadline. */
struct pace {
    int64_t step_time;  /* each step's, in place of the case's */
    int64_t end;        /* no step begins after this */
    double haste;       /* shortens every `within` by this factor */
    bool keeps_workers; /* after a failure that did not trouble them */
    /* What came of it. */
    int64_t step_began;
    int64_t longest_operation; /* of those that were followed by another step */
    bool is_operation;
    bool was_cut;
};

/* One of the -j threads: what it runs its cases with. */
struct job_slot {
    struct testbed *testbed;
    struct agent *agents;
    struct serial_lock serial_lock;
    int64_t cases_begun;
    _Atomic uint64_t steps_begun;
    struct pace pace;
    struct recorder *recorder; /* of its cases, or NULL */
};

struct testbed {
    struct arena arena;
    const struct run_options *options;
    struct host *hosts; /* the first is this host, or the guest */
    size_t host_count;
    struct job_slot *job_slots; /* options->jobs of them */
    struct words banners;
    json_object *mentioned; /* a set, or NULL */
    pthread_mutex_t mentioned_lock;
};

/* NULL, or the reason for failure, which the caller frees. Close it either way. */
char *testbed_open(struct testbed *testbed, const struct run_options *options);
/* Waits until every supervisor has cleaned up and gone. */
void testbed_end_agents(struct testbed *testbed);
void testbed_close(struct testbed *testbed);

/* `peer` may be NULL. */
struct host *testbed_host(struct testbed *testbed, const char *peer);
unsigned int testbed_host_count(struct testbed *testbed, const struct test *test);

/* The values of an option for a peer: its own if it has any, else those for every peer. */
struct words peer_option_values(const struct testbed *testbed, const char *option, const char *peer,
                                struct arena *arena);
bool peer_has_own_option(const struct testbed *testbed, const char *option, const char *peer);

/* The peer's values of the driver's options, in the protocol's form. The caller owns it. */
json_object *peer_driver_options(const struct testbed *testbed, const struct catalog *driver,
                                 const char *peer);

int64_t scaled_time(const struct testbed *testbed, int64_t nanoseconds);

/* What the workers multiply their waits by. */
static inline double pace_time_scale(const struct job_slot *job_slot)
{
    const double haste = job_slot->pace.haste;

    return job_slot->testbed->options->time_scale * (haste ? haste : 1);
}

/* Copies a line for the header of the TAP. Only an indented one is added twice. */
void testbed_add_banner(struct testbed *testbed, const char *line);
/* True the first time that any thread gives this key. */
bool testbed_first_mention(struct testbed *testbed, const char *key);
bool testbed_was_mentioned(struct testbed *testbed, const char *key);

/* An agent at the host that the case has not taken yet. */
struct agent *job_slot_take_agent(struct job_slot *job_slot, struct host *host);
/* One whose worker that request started, or NULL. */
struct agent *job_slot_take_warm_agent(struct job_slot *job_slot, struct host *host,
                                       const char *env);
/* One with no worker to lose; or, if the host has `most` already, the one that has idled longest.
 */
struct agent *job_slot_take_spare_agent(struct job_slot *job_slot, struct host *host, size_t most);

#endif
