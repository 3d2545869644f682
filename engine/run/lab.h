/* What a run has to work with: its sites, its agents and the command line's say about them. */
#ifndef RDMASPEC_RUN_LAB_H
#define RDMASPEC_RUN_LAB_H

#include "engine/base/turns.h"
#include "engine/plan/plan.h"
#include "engine/run/site.h"

/* An option that one peer can have to itself, as in --device server=mlx5_1. */
struct choice {
    const char *option; /* without its dashes */
    const char *peer;   /* NULL for every peer */
    const char *value;
};

struct lab_options {
    struct choice *choices;
    size_t choice_count;
    const char *kernel;    /* the guest's; "" for the default; NULL without --vm */
    const char *artifacts; /* or NULL */
    double time_scale;
    unsigned int jobs;
    bool strict;
    bool trace;
};

/* A supervisor, and the worker that it is running, if any. */
struct agent {
    struct agent *next;
    struct site *site;
    struct link link;
    const struct catalog *catalog; /* NULL with no worker that is fit for a case */
    char *env;                     /* that worker's, as JSON */
    int pid;
    bool has_worker; /* fit or not */
    bool taken;      /* by the case in progress */
};

/* What one thread runs its cases with. */
struct lane {
    struct lab *lab;
    struct agent *agents;
    struct turns turns;
};

struct lab {
    struct arena arena;
    const struct lab_options *options;
    struct site *sites; /* the first is this host, or the guest */
    size_t site_count;
    struct lane *lanes; /* options->jobs of them */
    struct words banners;
};

/* NULL, or the reason for failure, which the caller frees. Close it either way. */
char *lab_open(struct lab *lab, const struct lab_options *options);
void lab_close(struct lab *lab);

/* `peer` may be NULL. */
struct site *lab_site(struct lab *lab, const char *peer);
unsigned int lab_host_count(struct lab *lab, const struct test *test);

/* The values of an option for a peer: its own if it has any, else those for every peer. */
struct words lab_choices(const struct lab *lab, const char *option, const char *peer,
                         struct arena *arena);
bool lab_has_own_choice(const struct lab *lab, const char *option, const char *peer);

int64_t lab_scaled(const struct lab *lab, int64_t nanoseconds);

/* An agent at the site that the case has not taken yet. */
struct agent *lane_take_agent(struct lane *lane, struct site *site);

#endif
