#include "engine/run/remote/launcher.h"

#include "engine/base/clock.h"
#include "engine/base/interrupt.h"
#include "engine/base/program.h"
#include "engine/run/remote/protocol.h"
#include "engine/vm/host/guest.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define GREETING_TIMEOUT (30 * NS_PER_S)
#define CLOCK_TICK (10 * NS_PER_MS)
#define SILENCE_LIMIT (10 * NS_PER_S)

bool host_is_distant(const struct host *host)
{
    return host->launcher && !host->guest;
}

static char *start_here(struct connection *connection)
{
    char *path = libexec_path("rdmaspec-agent");
    char *problem = path ? connection_spawn(connection, (const char *const[]){path, NULL}, false)
                         : xstrdup("rdmaspec-agent is missing; run make");

    free(path);
    return problem;
}

static char *start_in_guest(struct host *host, struct connection *connection)
{
    char *problem = NULL;
    const int socket = guest_connect(host->guest, interrupt_fd(), &problem);

    if (socket >= 0)
        connection_adopt(connection, socket);
    return problem;
}

/* The guest has no network, so no peer outside could reach those in it. */
static char *start_shell(struct host *host, struct connection *connection, const char *command)
{
    const char *const argv[] = {"/bin/sh", "-c", "exec /bin/sh -c \"$0\" 2>&1", command, NULL};
    char *problem = NULL;

    if (!host->guest)
        return connection_spawn(connection, (const char *const[]){"/bin/sh", "-c", command, NULL},
                                true);
    const int socket = guest_run(host->guest, argv, interrupt_fd(), &problem);

    if (socket >= 0)
        connection_adopt(connection, socket);
    return problem;
}

/*
 * Some launchers join their arguments for a shell to split again, and some do not. Both kinds can
 * start a shell, which then reads the real command from its input.
 */
static char *start_by_launcher(struct host *host, struct connection *connection)
{
    char *command = xasprintf("%s sh", host->launcher), *own = own_path();
    char *problem = start_shell(host, connection, command);
    struct buffer script = {0};

    buffer_puts(&script, "exec ");
    buffer_shell_word(&script, host->program ? host->program : own);
    buffer_puts(&script, " agent\n");
    if (connection->open)
        connection_send_text(connection, script.bytes);
    buffer_free(&script);
    free(command);
    free(own);
    return problem;
}

char *launcher_lost(struct host *host, struct connection *connection)
{
    char *autopsy = host->guest && !interrupt_signal() ? guest_autopsy(host->guest) : NULL;
    char *account = connection_abandon(connection);

    if (autopsy) {
        free(account);
        return autopsy;
    }
    char *text = host->launcher ? xasprintf("the launcher (%s) %s", host->launcher, account)
                                : xasprintf("the agent %s", account);

    free(account);
    return text;
}

/* Gives the first message with the key. Other JSON may be part of a banner. */
static json_object *await_key(struct connection *connection, const char *key, int64_t deadline)
{
    for (bool in_time = true;;) {
        for (json_object *message; (message = connection_take(connection));
             json_object_put(message))
            if (json_object_object_get(message, key))
                return message;
        if (connection_wants_password(connection) && !connection->greetings)
            connection->fault = "asks for a password, which nobody can type";
        if (connection->ended || connection->fault || !in_time || interrupt_signal())
            return NULL;
        /* The wait for another host may have used up the time, so it looks once more. */
        in_time = clock_now() < deadline;
        connections_wait(&connection, 1, deadline);
    }
}

static char *with_advice(const struct host *host, char *problem)
{
    const char *advice =
        !host->launcher ? ""
        : host->guest   ? "\nWith --vm, a launcher starts inside the guest, which has no network."
        : strstr(problem, ") exited with status 0") ? "\nIt must pass its input on."
        : strstr(problem, ") exited with status 127") && strstr(problem, "exec: ")
            ? "\nSay where rdmaspec is on that host with --remote-program."
            : "";
    char *text = xasprintf("%s%s", problem, advice);

    free(problem);
    return text;
}

static char *read_greeting(struct host *host, struct connection *connection, int64_t deadline)
{
    json_object *greeting = await_key(connection, "rdmaspec", deadline);
    const char *version = json_object_get_string(json_object_object_get(greeting, "rdmaspec"));
    char *problem = NULL;

    if (!greeting)
        return with_advice(host, launcher_lost(host, connection));
    if (strcmp(version, RDMASPEC_VERSION) != 0)
        problem = xasprintf("the far end is rdmaspec %s, but this is rdmaspec %s", version,
                            RDMASPEC_VERSION);
    json_object_put(greeting);
    return problem;
}

static char *ask_about_host(struct host *host, struct connection *connection, int64_t deadline)
{
    json_object *none = NULL;

    connection_send(connection, protocol_request("agent", "host"));
    json_object *reply = await_key(connection, "host", deadline);

    if (!reply)
        return launcher_lost(host, connection);
    json_object *description = json_object_get(json_object_object_get(reply, "host"));

    json_object_put(reply);
    if (!atomic_compare_exchange_strong(&host->description, &none, description))
        json_object_put(description);
    return NULL;
}

static char *unless_connected(struct host *host, struct connection *connection, char *problem)
{
    char *none = NULL;

    if (!problem)
        return NULL;
    connection_close(connection);
    if (host_is_distant(host) && atomic_compare_exchange_strong(&host->failure, &none, problem))
        return xstrdup(problem);
    return problem;
}

char *launcher_start(struct host *host, struct connection *connection)
{
    const char *earlier = atomic_load(&host->failure);

    if (earlier)
        return xstrdup(earlier);
    clock_discount_stalls(CLOCK_TICK);
    return unless_connected(host, connection,
                            host->launcher ? start_by_launcher(host, connection)
                            : host->guest  ? start_in_guest(host, connection)
                                           : start_here(connection));
}

char *launcher_greet(struct host *host, struct connection *connection, int64_t launched_at,
                     double time_scale)
{
    /* A day at most, whatever the scale. */
    const int64_t silence_limit = (int64_t)(SILENCE_LIMIT * MIN(MAX(time_scale, 1), 8640));
    const double scale = MIN(host_is_distant(host) ? time_scale : MAX(time_scale, 1), 2880);
    char *problem =
        read_greeting(host, connection, launched_at + (int64_t)(GREETING_TIMEOUT * scale));

    if (!problem)
        problem = ask_about_host(host, connection, clock_now() + silence_limit);
    if (!problem && host_is_distant(host))
        connection_expect_cuts(connection, silence_limit);
    return unless_connected(host, connection, problem);
}

void host_free(struct host *host)
{
    if (!host->launcher)
        guest_close(host->guest);
    free(atomic_load(&host->failure));
    json_object_put(atomic_load(&host->description));
}
