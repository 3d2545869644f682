#include "engine/run/peers/lifecycle.h"

#include "engine/base/description.h"
#include "engine/base/interrupt.h"
#include "engine/run/peers/deadline.h"
#include "engine/run/peers/kernel_reports.h"
#include "engine/run/peers/messages.h"
#include "engine/vm/host/guest.h"

#include <stdlib.h>
#include <string.h>

#define START_TIMEOUT (60 * NS_PER_S)
/* Stopping includes the `undo` commands. */
#define STOP_TIMEOUT (60 * NS_PER_S)

/* A library reads its variables once, so a matrix of them needs a worker for each value. */
enum {
    WARM_WORKERS_PER_PEER = 3
};

static void take_output(struct peers *peers, size_t peer)
{
    struct peer_state *state = &peers->states[peer];

    if (state->output_taken)
        return;
    state->output_taken = true;
    json_object *reply = peer_ask_supervisor(peers, peer, protocol_request("agent", "output"),
                                             "output", SUPERVISOR_TIMEOUT);
    const char *output = json_text_at(reply, "output");

    if (output && *output) {
        if (state->name)
            buffer_printf(&peers->outcome->output, "[%s]\n", state->name);
        buffer_printf(&peers->outcome->output, "%s%s", output,
                      output[strlen(output) - 1] == '\n' ? "" : "\n");
    }
    json_object_put(reply);
}

/* It may hold locks that later cases need. A guest can be replaced; a host cannot. */
static void report_stuck(struct peers *peers, size_t peer)
{
    struct guest *guest = peers->states[peer].agent->host->guest;

    peers->step_peer = peer;
    if (guest) {
        guest_condemn(guest);
        peer_lose(peers, peer);
    } else {
        peers_fail(peers, BLAME_TARGET, "a process is stuck in the kernel, and survives SIGKILL");
    }
}

static void stop_worker(struct peers *peers, size_t peer, bool at_once)
{
    struct agent *agent = peers->states[peer].agent;

    if (agent->has_worker) {
        json_object *request = protocol_request("agent", "stop");

        json_object_object_add(request, "kill", json_object_new_boolean(at_once));
        json_object *reply = peer_ask_supervisor(peers, peer, request, "stopped", STOP_TIMEOUT);

        agent->counts_nothing = !at_once && json_flag_at(reply, "no_counts");
        if (reply && !json_flag_at(reply, "stopped"))
            report_stuck(peers, peer);
        json_object_put(reply);
    }
    agent->has_worker = false;
    agent->catalog = NULL;
}

/* Asking for the output first also finds out quickly whether the supervisor is still there. */
void peer_stop(struct peers *peers, size_t peer, bool at_once)
{
    take_output(peers, peer);
    stop_worker(peers, peer, at_once);
    peers->states[peer].gone = true;
    peers->states[peer].awaited = 0;
}

bool peer_pause(struct peers *peers, size_t peer, bool paused)
{
    json_object *reply =
        peer_ask(peers, peer, protocol_request("agent", paused ? "pause" : "resume"));
    const bool done = reply && peer_accept(peers, peer, reply);

    peers->states[peer].paused = paused;
    json_object_put(reply);
    return done;
}

/* What happened to an idle agent is not this case's fault. */
static void catch_up(struct peers *peers, size_t peer)
{
    struct agent *agent = peers->states[peer].agent;
    struct connection *connection = &agent->connection;

    if (!connection->open)
        return;
    connections_wait(&connection, 1, 0);
    for (json_object *message; (message = connection_take(connection)); json_object_put(message)) {
        if (json_object_object_get(message, "signal") || json_object_object_get(message, "status"))
            agent->catalog = NULL;
        if (json_object_object_get(message, "concerns"))
            kernel_reports_take(peers, peer, message);
    }
    if (connection->ended)
        connection_close(connection);
}

/* Frees the problem. */
static bool note_connection(struct peers *peers, size_t peer, char *problem)
{
    if (!problem)
        return true;
    peers->step_peer = peer;
    peers_fail(peers, BLAME_OTHER, "%s", interrupt_signal() ? "interrupted" : problem);
    free(problem);
    return false;
}

bool peers_connect(struct peers *peers)
{
    const double time_scale = peers->job_slot->testbed->options->time_scale;
    int64_t launched_at[MOST_PEERS];
    size_t tried = 0;
    bool good = true;

    for (; tried < peers->count && good; tried++) {
        struct agent *agent = peers->states[tried].agent;

        catch_up(peers, tried);
        launched_at[tried] = 0;
        if (agent->connection.open)
            continue;
        agent->catalog = NULL;
        agent->has_worker = agent->has_swept = false;
        good = note_connection(peers, tried, launcher_start(agent->host, &agent->connection));
        launched_at[tried] = good ? clock_now() : 0;
    }
    for (size_t peer = 0; peer < tried; peer++) {
        struct agent *agent = peers->states[peer].agent;

        if (launched_at[peer])
            good &= note_connection(
                peers, peer,
                launcher_greet(agent->host, &agent->connection, launched_at[peer], time_scale));
    }
    return good;
}

static json_object *list_plugins(const struct catalog *catalog)
{
    json_object *rows = json_object_new_array();

    for (size_t i = 0; i < catalog->plugin_count; i++) {
        json_object *row = json_object_new_object();

        json_set_text(row, "path", catalog->plugins[i].path);
        json_set_text(row, "name", catalog->plugins[i].name);
        json_set_text(row, "driver", catalog->plugins[i].driver);
        json_object_array_add(rows, row);
    }
    return rows;
}

static const char *start_request(struct arena *arena, const struct peer_state *state,
                                 const struct catalog *catalog)
{
    const struct value *env = map_get(state->worker, "env"), *wrap = map_get(state->worker, "wrap");
    json_object *request = protocol_request("agent", "start");
    json_object *variables = env ? value_to_json(env) : json_object_new_object();

    json_set_text(request, "driver", catalog->driver);
    if (catalog->is_outside)
        json_set_text(request, "program", catalog->program);
    if (catalog->plugin_count)
        json_object_object_add(request, "plugins", list_plugins(catalog));
    if (state->interfaces && !json_object_object_get(variables, "RDMASPEC_INTERFACES"))
        json_set_text(variables, "RDMASPEC_INTERFACES", state->interfaces);
    json_object_object_add(request, "env", variables);
    if (wrap)
        json_object_object_add(request, "wrap", value_to_json(wrap));
    const char *text = arena_strdup(arena, json_object_to_json_string(request));

    json_object_put(request);
    return text;
}

/* A library writes its counts as it exits, so a crash or a kill must not take other tests' along.
 */
static bool must_write_counts(const struct peers *peers, struct agent *agent)
{
    const struct test_case *test_case = &peers->outcome->test_case;

    if (!peers->job_slot->testbed->options->coverage || !peers_run_a_case(peers) ||
        (agent->test_title == test_case->entry->title && agent->target == test_case->target))
        return false;
    agent->test_title = test_case->entry->title;
    agent->target = test_case->target;
    return !agent->counts_nothing;
}

/* A wrapper may give its worker namespaces or limits that a case changes, so that serves only one.
 */
static void start_worker(struct peers *peers, size_t peer, const struct catalog *catalog)
{
    struct agent *agent = peers->states[peer].agent;
    const char *text = peers->states[peer].start_request;
    const bool is_alike = agent->env && strcmp(agent->env, text) == 0;
    const bool is_fit = !must_write_counts(peers, agent) && is_alike && agent->catalog &&
                        agent->catalog == catalog && !map_get(peers->states[peer].worker, "wrap");

    peers->step_peer = peer;
    if (!is_fit)
        stop_worker(peers, peer, false);
    kernel_reports_watch(peers, peer);
    connection_queue(&agent->connection, protocol_request("agent", "clear"));
    if (is_fit)
        return;
    agent->counts_nothing &= is_alike;
    free(agent->env);
    agent->env = xstrdup(text);
    agent->has_worker = true;
    peer_send(peers, peer, parse_json_line(text), 1);
}

static bool take_greeting(struct peers *peers, const struct catalog *catalog)
{
    size_t peer;
    json_object *greeting = peers_receive(peers, &peer);
    const char *hash = json_text_at(greeting, "hash");
    bool good = greeting && peer_accept(peers, peer, greeting);

    if (good && (!hash || strcmp(hash, catalog->hash) != 0)) {
        peers->step_peer = peer;
        if (catalog->plugin_count)
            peers_fail(peers, BLAME_OTHER,
                       "its %s driver, or one of that driver's plug-ins, is from another build "
                       "than the engine's",
                       catalog->driver);
        else
            peers_fail(peers, BLAME_OTHER,
                       "its %s driver is from another build than %s" DESCRIPTION_SUFFIX
                       " describes (%s, not %s)",
                       catalog->driver, catalog->program, hash ? hash : "no hash", catalog->hash);
        good = false;
    }
    if (good) {
        peers->states[peer].agent->catalog = catalog;
        peers->states[peer].agent->pid =
            json_object_get_int(json_object_object_get(greeting, "pid"));
    }
    json_object_put(greeting);
    return good;
}

/* Only for a case: it holds the locks, so no serial one is disturbed, and `list` runs nothing. */
static void sweep_host(struct peers *peers, size_t peer)
{
    struct agent *agent = peers->states[peer].agent;

    if (agent->has_swept || !peers_run_a_case(peers))
        return;
    agent->has_swept = true;
    json_object *reply =
        peer_ask_supervisor(peers, peer, protocol_request("agent", "sweep"), "swept", STOP_TIMEOUT);
    const json_object *lines = json_object_object_get(reply, "swept");
    const char *owner = agent->host->peer;

    for (size_t i = 0; i < json_count(lines); i++)
        peers_notice("cleaned up after a killed run%s%s: %s", owner ? " on " : "",
                     owner ? owner : "",
                     json_object_get_string(json_object_array_get_idx(lines, i)));
    json_object_put(reply);
}

/* A guest is short of memory, and gcov's counts come when a worker ends. */
static bool keeps_warm_workers(const struct peers *peers, const struct host *here)
{
    return !here->guest && !peers->job_slot->testbed->options->coverage;
}

/* Only now are the peers' variables known. A launcher is to start once, so its agents stay. */
static void choose_agents(struct peers *peers)
{
    struct host *here = testbed_host(peers->job_slot->testbed, NULL);
    struct peer_state *const end = peers->states + peers->count;

    if (!keeps_warm_workers(peers, here))
        return;
    for (struct peer_state *state = peers->states; state < end; state++)
        state->agent->taken = state->agent->host != here;
    for (struct peer_state *state = peers->states; state < end; state++) {
        if (state->agent->host == here)
            state->agent = job_slot_take_warm_agent(peers->job_slot, here, state->start_request);
    }
    for (struct peer_state *state = peers->states; state < end; state++) {
        if (!state->agent)
            state->agent = job_slot_take_spare_agent(peers->job_slot, here,
                                                     WARM_WORKERS_PER_PEER * peers->count);
        state->agent->last_case = peers->number;
    }
}

bool peers_start(struct peers *peers, const struct catalog *catalog)
{
    for (struct peer_state *state = peers->states; state < peers->states + peers->count; state++)
        state->start_request = start_request(&peers->outcome->arena, state, catalog);
    choose_agents(peers);
    bool good = peers_connect(peers);

    for (size_t peer = 0; peer < peers->count && good; peer++) {
        sweep_host(peers, peer);
        good = !peers->states[peer].gone;
    }
    for (size_t peer = 0; peer < peers->count && good; peer++)
        start_worker(peers, peer, catalog);
    deadline_set(peers, peers_patience(peers, START_TIMEOUT));
    while (good && peers_owe_replies(peers))
        good = take_greeting(peers, catalog);
    return good && !peers->outcome->failure_count;
}

bool peer_restart(struct peers *peers, size_t peer, const struct catalog *catalog)
{
    struct peer_state *state = &peers->states[peer];

    peer_stop(peers, peer, true);
    if (peers->outcome->failure_count)
        return false;
    state->gone = state->begun = state->paused = state->output_taken = false;
    start_worker(peers, peer, catalog);
    return take_greeting(peers, catalog);
}

void peers_dismiss(struct peers *peers, bool suspect)
{
    for (size_t peer = 0; peer < peers->count; peer++) {
        struct agent *agent = peers->states[peer].agent;

        if (peers->outcome->failure_count)
            take_output(peers, peer);
        if (suspect || peers->troubled || !agent->catalog)
            stop_worker(peers, peer, false);
    }
    kernel_reports_show(peers);
}
