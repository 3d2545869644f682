/* A crew's life: from starting its workers to tearing down and replacing them. */
#include "engine/run/crew.h"

#include "engine/base/clock.h"
#include "engine/run/interrupt.h"
#include "engine/vm/host/guest.h"

#include <stdlib.h>
#include <string.h>

#define START_TIMEOUT (60 * NS_PER_S)
#define CANCEL_TIMEOUT (200 * NS_PER_MS)
#define KNOWN_HANG_CANCEL_TIMEOUT (50 * NS_PER_MS)
#define LEAST_TEARDOWN_TIMEOUT (3 * NS_PER_S)
#define SUPERVISOR_TIMEOUT (10 * NS_PER_S)
/* Stopping includes the `undo` commands. */
#define STOP_TIMEOUT (60 * NS_PER_S)

static int64_t scaled(const struct crew *crew, int64_t nanoseconds)
{
    return lab_scaled(crew->lane->lab, nanoseconds);
}

/* rdmaspec's own housekeeping is never hurried by a scale below 1. */
static int64_t patient(const struct crew *crew, int64_t nanoseconds)
{
    return scaled(crew, nanoseconds) > nanoseconds ? scaled(crew, nanoseconds) : nanoseconds;
}

void crew_form(struct crew *crew, struct lane *lane, struct outcome *outcome,
               const char *const *names, size_t count)
{
    *crew = (struct crew){.lane = lane, .outcome = outcome, .count = count, .step = "start"};
    crew->members = arena_alloc(&outcome->arena, count, sizeof(*crew->members));
    for (size_t i = 0; i < count; i++) {
        crew->members[i].name = names[i];
        crew->members[i].agent = lane_take_agent(lane, lab_site(lane->lab, names[i]));
    }
}

/* Asks the supervisor, passing over whatever the worker still says. Gives the reply with `key`. */
static json_object *ask_supervisor(struct crew *crew, size_t peer, json_object *request,
                                   const char *key, int64_t timeout)
{
    struct link *link = &crew->members[peer].agent->link;
    const int64_t deadline = clock_now() + patient(crew, timeout);

    link_send(link, request);
    for (json_object *message; (message = link_receive(link, deadline));) {
        if (!crew_take_event(crew, peer, message) && json_object_object_get(message, key))
            return message;
        json_object_put(message);
    }
    if (link->open && !interrupt_signal())
        crew_lose(crew, peer);
    return NULL;
}

json_object *crew_ask_supervisor(struct crew *crew, size_t peer, json_object *request,
                                 const char *key)
{
    return ask_supervisor(crew, peer, request, key, SUPERVISOR_TIMEOUT);
}

static void take_output(struct crew *crew, size_t peer)
{
    struct member *member = &crew->members[peer];

    if (member->output_taken)
        return;
    member->output_taken = true;
    json_object *reply = crew_ask_supervisor(crew, peer, wire_request("agent", "output"), "output");
    const char *output = json_text_at(reply, "output");

    if (output && *output) {
        if (member->name)
            buffer_printf(&crew->outcome->output, "[%s]\n", member->name);
        buffer_printf(&crew->outcome->output, "%s%s", output,
                      output[strlen(output) - 1] == '\n' ? "" : "\n");
    }
    json_object_put(reply);
}

/* It may hold locks that later cases need. A guest can be replaced; a host cannot. */
static void report_stuck(struct crew *crew, size_t peer)
{
    struct guest *guest = crew->members[peer].agent->site->guest;

    crew->step_peer = peer;
    if (guest) {
        guest_condemn(guest);
        crew_lose(crew, peer);
    } else {
        crew_fail(crew, BLAME_TARGET, "a process is stuck in the kernel, and survives SIGKILL");
    }
}

static void stop_worker(struct crew *crew, size_t peer, bool at_once)
{
    struct agent *agent = crew->members[peer].agent;

    if (agent->has_worker) {
        json_object *request = wire_request("agent", "stop");

        json_object_object_add(request, "kill", json_object_new_boolean(at_once));
        json_object *reply = ask_supervisor(crew, peer, request, "stopped", STOP_TIMEOUT);

        if (reply && !json_object_get_boolean(json_object_object_get(reply, "stopped")))
            report_stuck(crew, peer);
        json_object_put(reply);
    }
    agent->has_worker = false;
    agent->catalog = NULL;
}

/* Asking for the output first also finds out quickly whether the supervisor is still there. */
void crew_stop(struct crew *crew, size_t peer, bool at_once)
{
    take_output(crew, peer);
    stop_worker(crew, peer, at_once);
    crew->members[peer].gone = true;
    crew->members[peer].awaited = 0;
}

bool crew_pause(struct crew *crew, size_t peer, bool paused)
{
    json_object *reply = crew_ask(crew, peer, wire_request("agent", paused ? "pause" : "resume"));
    const bool done = reply && crew_accept(crew, peer, reply);

    crew->members[peer].paused = paused;
    json_object_put(reply);
    return done;
}

/* What happened to an idle agent is not this case's fault. */
static void catch_up(struct agent *agent)
{
    struct link *link = &agent->link;

    if (!link->open)
        return;
    links_wait(&link, 1, 0);
    for (json_object *message; (message = link_take(link)); json_object_put(message))
        if (json_object_object_get(message, "signal") || json_object_object_get(message, "status"))
            agent->catalog = NULL;
    if (link->ended)
        link_close(link);
}

/* Frees the problem. */
static bool note_connection(struct crew *crew, size_t peer, char *problem)
{
    if (!problem)
        return true;
    crew->step_peer = peer;
    crew_fail(crew, BLAME_OTHER, "%s", interrupt_signal() ? "interrupted" : problem);
    free(problem);
    return false;
}

bool crew_connect(struct crew *crew)
{
    const double time_scale = crew->lane->lab->options->time_scale;
    int64_t launched_at[MOST_PEERS];
    size_t tried = 0;
    bool good = true;

    for (; tried < crew->count && good; tried++) {
        struct agent *agent = crew->members[tried].agent;

        catch_up(agent);
        launched_at[tried] = 0;
        if (agent->link.open)
            continue;
        agent->catalog = NULL;
        agent->has_worker = false;
        good = note_connection(crew, tried, site_launch(agent->site, &agent->link));
        launched_at[tried] = good ? clock_now() : 0;
    }
    for (size_t peer = 0; peer < tried; peer++) {
        struct agent *agent = crew->members[peer].agent;

        if (launched_at[peer])
            good &= note_connection(
                crew, peer, site_greet(agent->site, &agent->link, launched_at[peer], time_scale));
    }
    return good;
}

static json_object *worker_env(const struct member *member, const struct value *env)
{
    json_object *variables = env ? wire_from_value(env) : json_object_new_object();

    if (member->interfaces && !json_object_object_get(variables, "RDMASPEC_INTERFACES"))
        json_set_text(variables, "RDMASPEC_INTERFACES", member->interfaces);
    return variables;
}

static void start_worker(struct crew *crew, size_t peer, const struct catalog *catalog,
                         json_object *env)
{
    struct agent *agent = crew->members[peer].agent;
    const char *env_text = json_object_to_json_string(env);

    if (agent->catalog && agent->catalog == catalog && strcmp(agent->env, env_text) == 0)
        return;
    stop_worker(crew, peer, false);
    json_object *request = wire_request("agent", "start");

    json_set_text(request, "driver", catalog->driver);
    json_object_object_add(request, "env", json_object_get(env));
    link_send(&agent->link, wire_request("agent", "clear"));
    crew_send(crew, peer, request, 1);
    agent->has_worker = true;
    free(agent->env);
    agent->env = xstrdup(env_text);
}

static bool anything_awaited(const struct crew *crew)
{
    for (size_t i = 0; i < crew->count; i++)
        if (crew->members[i].awaited)
            return true;
    return false;
}

static bool take_greeting(struct crew *crew, const struct catalog *catalog)
{
    size_t peer;
    json_object *greeting = crew_hear(crew, &peer);
    const char *hash = json_text_at(greeting, "hash");
    bool good = greeting && crew_accept(crew, peer, greeting);

    if (good && (!hash || strcmp(hash, catalog->hash) != 0)) {
        crew->step_peer = peer;
        crew_fail(crew, BLAME_OTHER, "its %s driver is from another build of rdmaspec (%s, not %s)",
                  catalog->driver, hash ? hash : "no hash", catalog->hash);
        good = false;
    }
    if (good) {
        crew->members[peer].agent->catalog = catalog;
        crew->members[peer].agent->pid =
            json_object_get_int(json_object_object_get(greeting, "pid"));
    }
    json_object_put(greeting);
    return good;
}

bool crew_start(struct crew *crew, const struct catalog *catalog, const struct value *env)
{
    bool good = crew_connect(crew);

    for (size_t peer = 0; peer < crew->count && good; peer++) {
        json_object *variables = worker_env(&crew->members[peer], env);

        crew->step_peer = peer;
        start_worker(crew, peer, catalog, variables);
        json_object_put(variables);
    }
    crew_allow(crew, patient(crew, START_TIMEOUT));
    while (good && anything_awaited(crew))
        good = take_greeting(crew, catalog);
    return good && !crew->outcome->failure_count;
}

static json_object *begin_request(struct crew *crew, size_t peer, unsigned int hosts,
                                  const char *artifacts)
{
    const struct lab *lab = crew->lane->lab;
    const struct words gids =
        lab_choices(lab, "gid-index", crew->members[peer].name, &crew->outcome->arena);
    json_object *request = wire_request("call", "begin"), *settings = json_object_new_object();
    wide_int gid_index = -1;

    if (gids.count)
        parse_integer(gids.items[gids.count - 1], &gid_index);
    json_object *options = json_object_new_object();

    if (gids.count)
        json_object_object_add(options, "gid-index", json_new_wide_int(gid_index));
    json_object_object_add(settings, "options", options);
    json_object_object_add(settings, "hosts", json_new_wide_int(hosts));
    json_object_object_add(settings, "time_scale",
                           json_object_new_double(lab->options->time_scale));
    json_object_object_add(settings, "trace", json_object_new_boolean(lab->options->trace));
    if (artifacts)
        json_set_text(settings, "artifacts", artifacts);
    json_object_object_add(request, "settings", settings);
    return request;
}

static bool accept_begun(struct crew *crew, size_t peer, const json_object *reply)
{
    const char *unsupported = json_text_at(reply, "unsupported");
    const char *message = json_text_at(json_object_object_get(reply, "result"), "message");

    if (!crew_accept(crew, peer, reply))
        return false;
    crew->step_peer = peer;
    if (unsupported)
        outcome_lacks(crew->outcome, crew->lane->lab->options->strict, crew->place, unsupported);
    else if (message && *message)
        crew_fail(crew, BLAME_TARGET, "%s", message);
    return !unsupported && !(message && *message);
}

bool crew_begin(struct crew *crew, const char *const *targets, unsigned int hosts,
                const char *artifacts)
{
    bool good = true;
    size_t peer;

    crew->step = "open the target";
    for (peer = 0; peer < crew->count; peer++) {
        json_object *request = begin_request(crew, peer, hosts, artifacts);

        json_set_text(request, "target", targets ? targets[peer] : "");
        crew->members[peer].begun = true;
        crew_send(crew, peer, request, 1);
    }
    while (good && anything_awaited(crew)) {
        json_object *reply = crew_hear(crew, &peer);

        good = reply && accept_begun(crew, peer, reply);
        json_object_put(reply);
    }
    return good && !crew->outcome->failure_count;
}

const struct value *crew_facts(struct crew *crew, size_t peer, const char *target,
                               unsigned int hosts, struct arena *arena, const char **banner)
{
    const struct catalog *catalog = crew->members[peer].agent->catalog;
    json_object *reply = crew_ask(crew, peer, wire_request("call", "facts"));
    json_object *json = json_object_object_get(reply, "facts");
    const struct value *facts = NULL;

    if (reply && crew_accept(crew, peer, reply) && !json_object_is_type(json, json_type_object))
        crew_fail(crew, BLAME_OTHER, "the agent gave no facts");
    if (!crew->outcome->failure_count) {
        const char *text = json_text_at(reply, "banner");

        json_set_text(json, "target", target ? target : catalog->driver);
        json_object_object_add(json, "hosts", json_new_wide_int(hosts));
        facts = wire_to_value(arena, &catalog->facts, json);
        if (banner)
            *banner = arena_strdup(arena, text ? text : "");
    }
    json_object_put(reply);
    return facts;
}

/* A member that does not answer is stuck inside its library, and can only be killed. */
bool crew_cancel(struct crew *crew)
{
    const bool hung = crew->hurry.met;
    bool all_answered = true;
    const int64_t deadline =
        clock_now() + patient(crew, hung ? KNOWN_HANG_CANCEL_TIMEOUT : CANCEL_TIMEOUT);

    crew_end_hurry(crew);
    for (size_t peer = 0; peer < crew->count; peer++)
        if (crew->members[peer].awaited && crew->members[peer].begun)
            crew_send(crew, peer, wire_request("call", "cancel"), 0);
    for (size_t peer = 0; peer < crew->count; peer++) {
        struct member *member = &crew->members[peer];
        /* A slow library call cannot be cancelled, but has the rest of the case's time. */
        const int64_t limit =
            crew->troubled || crew->deadline < deadline ? deadline : crew->deadline;
        json_object *message;

        while (member->awaited && (message = link_receive(&member->agent->link, limit))) {
            if (!crew_take_event(crew, peer, message) && !json_object_object_get(message, "note"))
                member->awaited--;
            json_object_put(message);
        }
        if (member->awaited && !crew->outcome->failure_count && !member->agent->link.ended)
            crew_in_time(crew);
        all_answered &= !member->awaited && !member->gone;
        if (member->awaited)
            crew_stop(crew, peer, true);
    }
    /* A known wait that could be cancelled has done the workers no harm. */
    if (hung && all_answered)
        crew->troubled = false;
    return !crew->outcome->failure_count;
}

static bool takes_part(const struct member *member)
{
    return member->begun && !member->gone;
}

static void take_teardown_reply(struct crew *crew)
{
    size_t peer;
    json_object *reply = crew_hear(crew, &peer);
    const json_object *failures = json_object_object_get(reply, "failures");

    if (!reply) {
        const bool out_of_time = interrupt_signal() || clock_now() >= crew->deadline;

        for (peer = 0; peer < crew->count && out_of_time; peer++)
            if (crew->members[peer].awaited)
                crew_stop(crew, peer, true);
        if (out_of_time)
            crew_allow(crew, patient(crew, LEAST_TEARDOWN_TIMEOUT));
        return;
    }
    if (!crew_accept(crew, peer, reply) || json_count(failures))
        crew->troubled = true;
    for (size_t i = 0; i < json_count(failures); i++) {
        crew->step_peer = peer;
        crew_fail(crew, BLAME_TARGET, "%s",
                  json_object_get_string(json_object_array_get_idx(failures, i)));
    }
    json_object_put(reply);
}

static void run_stages(struct crew *crew, const char *const *stages, size_t count)
{
    for (size_t peer = 0; peer < crew->count; peer++) {
        if (!takes_part(&crew->members[peer]))
            continue;
        json_object *request = wire_request("call", "teardown"), *list = json_object_new_array();

        for (size_t i = 0; i < count; i++)
            json_object_array_add(list, json_object_new_string(stages[i]));
        json_object_object_add(request, "stages", list);
        crew_send(crew, peer, request, 1);
    }
    while (anything_awaited(crew))
        take_teardown_reply(crew);
}

void crew_tear_down(struct crew *crew)
{
    static const char *const stages[] = {"quiesce", "destroy", "release"};
    const size_t together = crew->count == 1 ? ARRAY_SIZE(stages) : 1;

    if (interrupt_signal()) {
        crew_in_time(crew);
        return;
    }
    const struct hurry hurry = crew->hurry;
    const int64_t least = patient(crew, LEAST_TEARDOWN_TIMEOUT);
    const int64_t left = crew->deadline - clock_now();

    crew_cancel(crew);
    crew_set_step(crew, "teardown", 0, crew->home);
    if (crew->deadline - clock_now() < least)
        crew_allow(crew, least);
    if (hurry.expects)
        crew_hurry(crew, left > least ? left : least, hurry.expects, hurry.context);
    for (size_t peer = 0; peer < crew->count; peer++)
        if (takes_part(&crew->members[peer]) && crew->members[peer].paused &&
            !crew_pause(crew, peer, false))
            crew_stop(crew, peer, true);
    for (size_t first = 0; first < ARRAY_SIZE(stages); first += together)
        run_stages(crew, stages + first, together);
}

void crew_dismiss(struct crew *crew, bool suspect)
{
    for (size_t peer = 0; peer < crew->count; peer++) {
        struct agent *agent = crew->members[peer].agent;

        if (crew->outcome->failure_count)
            take_output(crew, peer);
        if (suspect || crew->troubled || !agent->catalog)
            stop_worker(crew, peer, false);
        link_send(&agent->link, wire_request("agent", "clear"));
    }
}

void crew_release(struct crew *crew)
{
    for (size_t peer = 0; peer < crew->count; peer++)
        crew->members[peer].agent->taken = false;
}
