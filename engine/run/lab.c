#include "engine/run/lab.h"

#include "engine/base/clock.h"
#include "engine/run/interrupt.h"
#include "engine/vm/host/guest.h"

#include <stdlib.h>
#include <string.h>

/* A hung guest is a usual reason to interrupt, and what is left in it ends with it. */
#define INTERRUPTED_GUEST_PATIENCE (5 * NS_PER_S)

static bool is_for(const struct choice *choice, const char *option, const char *peer)
{
    return strcmp(choice->option, option) == 0 &&
           (choice->peer && peer ? strcmp(choice->peer, peer) == 0 : choice->peer == peer);
}

bool lab_has_own_choice(const struct lab *lab, const char *option, const char *peer)
{
    for (size_t i = 0; peer && i < lab->options->choice_count; i++)
        if (is_for(&lab->options->choices[i], option, peer))
            return true;
    return false;
}

struct words lab_choices(const struct lab *lab, const char *option, const char *peer,
                         struct arena *arena)
{
    const char *owner = lab_has_own_choice(lab, option, peer) ? peer : NULL;
    struct words values = {0};

    for (size_t i = 0; i < lab->options->choice_count; i++)
        if (is_for(&lab->options->choices[i], option, owner))
            ARENA_APPEND(arena, values.items, values.count, lab->options->choices[i].value);
    return values;
}

struct site *lab_site(struct lab *lab, const char *peer)
{
    for (size_t i = 1; peer && i < lab->site_count; i++)
        if (strcmp(lab->sites[i].peer, peer) == 0)
            return &lab->sites[i];
    return &lab->sites[0];
}

unsigned int lab_host_count(struct lab *lab, const struct test *test)
{
    unsigned int launched = 0;

    for (size_t i = 0; i < test_peer_count(test); i++)
        launched += lab_site(lab, test_peer_name(test, i))->launcher != NULL;
    return launched + (launched < test_peer_count(test));
}

int64_t lab_scaled(const struct lab *lab, int64_t nanoseconds)
{
    const double scaled = (double)nanoseconds * lab->options->time_scale;

    return scaled < (double)(INT64_MAX / 4) ? (int64_t)scaled : INT64_MAX / 4;
}

static void add_launcher(struct lab *lab, const struct choice *choice)
{
    const struct words programs = lab_choices(lab, "remote-program", choice->peer, &lab->arena);
    struct site *site = lab_site(lab, choice->peer);

    if (!site->peer)
        site = &lab->sites[lab->site_count++];
    site->peer = choice->peer;
    site->launcher = choice->value;
    site->program = programs.count ? programs.items[programs.count - 1] : NULL;
}

char *lab_open(struct lab *lab, const struct lab_options *options)
{
    char *problem = NULL;

    *lab = (struct lab){.options = options, .site_count = 1};
    lab->sites = arena_alloc(&lab->arena, 1 + options->choice_count, sizeof(*lab->sites));
    for (size_t i = 0; i < options->choice_count; i++)
        if (strcmp(options->choices[i].option, "peer") == 0)
            add_launcher(lab, &options->choices[i]);
    lab->lanes = arena_alloc(&lab->arena, options->jobs, sizeof(*lab->lanes));
    for (unsigned int i = 0; i < options->jobs; i++) {
        lab->lanes[i].lab = lab;
        if (options->kernel)
            turns_open_private(&lab->lanes[i].turns, i ? &lab->lanes[0].turns : NULL);
        else
            turns_open(&lab->lanes[i].turns);
    }
    if (options->kernel)
        lab->sites[0].guest = guest_open(options->kernel, &problem);
    return problem;
}

struct agent *lane_take_agent(struct lane *lane, struct site *site)
{
    struct agent **slot = &lane->agents;

    while (*slot && ((*slot)->taken || (*slot)->site != site))
        slot = &(*slot)->next;
    if (!*slot) {
        *slot = xcalloc(1, sizeof(**slot));
        (*slot)->site = site;
    }
    (*slot)->taken = true;
    return *slot;
}

void lab_close(struct lab *lab)
{
    struct lane *const end = lab->lanes + lab->options->jobs;
    const int64_t guest_deadline = clock_now() + INTERRUPTED_GUEST_PATIENCE;

    for (struct lane *lane = lab->lanes; lane < end; lane++)
        for (struct agent *agent = lane->agents; agent; agent = agent->next)
            link_hang_up(&agent->link);
    for (struct lane *lane = lab->lanes; lane < end; lane++) {
        while (lane->agents) {
            struct agent *agent = lane->agents;

            lane->agents = agent->next;
            if (agent->site->guest && interrupt_signal())
                link_close_by(&agent->link, guest_deadline);
            else
                link_close(&agent->link);
            free(agent->env);
            free(agent);
        }
        turns_close(&lane->turns);
    }
    for (size_t i = 0; i < lab->site_count; i++)
        site_free(&lab->sites[i]);
    arena_free(&lab->arena);
}
