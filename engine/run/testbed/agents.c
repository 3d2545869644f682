/* A job slot's agents, from one case to the next. */
#include "engine/base/clock.h"
#include "engine/base/interrupt.h"
#include "engine/run/testbed/testbed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A hung guest is a usual reason to interrupt, and what is left in it ends with it. */
#define INTERRUPTED_GUEST_PATIENCE (5 * NS_PER_S)

static bool is_free(const struct agent *agent, const struct host *host)
{
    return !agent->taken && agent->host == host;
}

static struct agent *take(struct job_slot *job_slot, struct agent *agent, struct host *host)
{
    if (!agent) {
        agent = xcalloc(1, sizeof(*agent));
        agent->host = host;
        LL_APPEND(job_slot->agents, agent);
    }
    agent->taken = true;
    return agent;
}

struct agent *job_slot_take_agent(struct job_slot *job_slot, struct host *host)
{
    struct agent *agent = job_slot->agents;

    while (agent && !is_free(agent, host))
        agent = agent->next;
    return take(job_slot, agent, host);
}

struct agent *job_slot_take_warm_agent(struct job_slot *job_slot, struct host *host,
                                       const char *env)
{
    for (struct agent *agent = job_slot->agents; agent; agent = agent->next)
        if (is_free(agent, host) && agent->catalog && strcmp(agent->env, env) == 0)
            return take(job_slot, agent, host);
    return NULL;
}

struct agent *job_slot_take_spare_agent(struct job_slot *job_slot, struct host *host, size_t most)
{
    struct agent *stalest = NULL;
    size_t count = 0;

    for (struct agent *agent = job_slot->agents; agent; agent = agent->next) {
        count += agent->host == host;
        if (!is_free(agent, host))
            continue;
        if (!agent->catalog)
            return take(job_slot, agent, host);
        if (!stalest || agent->last_case < stalest->last_case)
            stalest = agent;
    }
    return take(job_slot, count < most ? NULL : stalest, host);
}

/* The TAP is complete by now, so all that can be done is to say so. */
static void tell_late_report(void *testbed, const json_object *message)
{
    const char *concerns = json_text_at(message, "concerns"), *id = json_text_at(message, "id");
    const char *text = json_text_at(message, "text");

    if (concerns && id && text && (!strcmp(concerns, "agent") || !strcmp(concerns, "host")) &&
        testbed_first_mention(testbed, id))
        fprintf(stderr, "rdmaspec: a kernel complained after its host's last case: %s\n", text);
}

void testbed_end_agents(struct testbed *testbed)
{
    struct job_slot *const end = testbed->job_slots + testbed->options->jobs;
    const int64_t guest_deadline = clock_now() + INTERRUPTED_GUEST_PATIENCE;

    for (struct job_slot *job_slot = testbed->job_slots; job_slot < end; job_slot++)
        for (struct agent *agent = job_slot->agents; agent; agent = agent->next)
            connection_hang_up(&agent->connection);
    for (struct job_slot *job_slot = testbed->job_slots; job_slot < end; job_slot++) {
        while (job_slot->agents) {
            struct agent *agent = job_slot->agents;

            job_slot->agents = agent->next;
            agent->connection.hear_last = tell_late_report;
            agent->connection.context = testbed;
            if (agent->host->guest && interrupt_signal())
                connection_close_by(&agent->connection, guest_deadline);
            else
                connection_close(&agent->connection);
            free(agent->env);
            free(agent);
        }
    }
}
