#include "engine/run/site.h"

#include "engine/base/clock.h"
#include "engine/base/program.h"
#include "engine/run/interrupt.h"
#include "engine/run/wire.h"
#include "engine/vm/host/guest.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define GREETING_TIMEOUT (30 * NS_PER_S)
#define SILENCE_LIMIT (10 * NS_PER_S)

static char *start_here(struct link *link)
{
    char *path = libexec_path("rdmaspec-agent");
    char *problem = path ? link_spawn(link, (const char *const[]){path, NULL}, false)
                         : xstrdup("rdmaspec-agent is missing; run make");

    free(path);
    return problem;
}

static char *start_in_guest(struct site *site, struct link *link)
{
    char *problem = NULL;
    const int socket = guest_connect(site->guest, interrupt_fd(), &problem);

    if (socket >= 0)
        link_adopt(link, socket);
    return problem;
}

/*
 * Some launchers join their arguments for a shell to split again, and some do not. Both kinds can
 * start a shell, which then reads the real command from its input.
 */
static char *start_by_launcher(struct site *site, struct link *link)
{
    char *command = xasprintf("%s sh", site->launcher), *own = own_path();
    char *problem = link_spawn(link, (const char *const[]){"/bin/sh", "-c", command, NULL}, true);
    struct buffer script = {0};

    buffer_puts(&script, "exec ");
    buffer_shell_word(&script, site->program ? site->program : own);
    buffer_puts(&script, " agent\n");
    link_send_text(link, script.bytes);
    buffer_free(&script);
    free(command);
    free(own);
    return problem;
}

char *site_lost(struct site *site, struct link *link)
{
    char *autopsy = site->guest && !interrupt_signal() ? guest_autopsy(site->guest) : NULL;
    char *account = link_abandon(link);

    if (autopsy) {
        free(account);
        return autopsy;
    }
    char *text = site->launcher ? xasprintf("the launcher (%s) %s", site->launcher, account)
                                : xasprintf("the agent %s", account);

    free(account);
    return text;
}

/* Gives the first message with the key. Other JSON may be part of a banner. */
static json_object *await_key(struct link *link, const char *key, int64_t deadline)
{
    for (bool in_time = true;;) {
        for (json_object *message; (message = link_take(link)); json_object_put(message))
            if (json_object_object_get(message, key))
                return message;
        if (link_wants_password(link) && !link->greetings)
            link->fault = "asks for a password, which nobody can type";
        if (link->ended || link->fault || !in_time || interrupt_signal())
            return NULL;
        /* The wait for another site may have used up the time, so it looks once more. */
        in_time = clock_now() < deadline;
        links_wait(&link, 1, deadline);
    }
}

static char *with_advice(const struct site *site, char *problem)
{
    const char *advice = !site->launcher ? ""
                         : strstr(problem, ") exited with status 0")
                             ? "\nIt must pass its input on."
                         : strstr(problem, ") exited with status 127") && strstr(problem, "exec: ")
                             ? "\nSay where rdmaspec is on that host with --remote-program."
                             : "";
    char *text = xasprintf("%s%s", problem, advice);

    free(problem);
    return text;
}

static char *read_greeting(struct site *site, struct link *link, int64_t deadline)
{
    json_object *greeting = await_key(link, "rdmaspec", deadline);
    const char *version = json_object_get_string(json_object_object_get(greeting, "rdmaspec"));
    char *problem = NULL;

    if (!greeting)
        return with_advice(site, site_lost(site, link));
    if (strcmp(version, RDMASPEC_VERSION) != 0)
        problem = xasprintf("the far end is rdmaspec %s, but this is rdmaspec %s", version,
                            RDMASPEC_VERSION);
    json_object_put(greeting);
    return problem;
}

static char *ask_about_host(struct site *site, struct link *link, int64_t deadline)
{
    json_object *none = NULL;

    link_send(link, wire_request("agent", "host"));
    json_object *reply = await_key(link, "host", deadline);

    if (!reply)
        return site_lost(site, link);
    json_object *host = json_object_get(json_object_object_get(reply, "host"));

    json_object_put(reply);
    if (!atomic_compare_exchange_strong(&site->host, &none, host))
        json_object_put(host);
    return NULL;
}

static char *unless_connected(struct site *site, struct link *link, char *problem)
{
    char *none = NULL;

    if (!problem)
        return NULL;
    link_close(link);
    if (site->launcher && atomic_compare_exchange_strong(&site->failure, &none, problem))
        return xstrdup(problem);
    return problem;
}

char *site_launch(struct site *site, struct link *link)
{
    const char *earlier = atomic_load(&site->failure);

    if (earlier)
        return xstrdup(earlier);
    return unless_connected(site, link,
                            site->launcher ? start_by_launcher(site, link)
                            : site->guest  ? start_in_guest(site, link)
                                           : start_here(link));
}

char *site_greet(struct site *site, struct link *link, int64_t launched_at, double time_scale)
{
    /* A day at most, whatever the scale. */
    const int64_t silence_limit = (int64_t)(SILENCE_LIMIT * MIN(MAX(time_scale, 1), 8640));
    const double scale = MIN(site->launcher ? time_scale : MAX(time_scale, 1), 2880);
    char *problem = read_greeting(site, link, launched_at + (int64_t)(GREETING_TIMEOUT * scale));

    if (!problem)
        problem = ask_about_host(site, link, clock_now() + silence_limit);
    if (!problem && site->launcher)
        link_expect_cuts(link, silence_limit);
    return unless_connected(site, link, problem);
}

void site_free(struct site *site)
{
    if (site->guest)
        guest_close(site->guest);
    free(atomic_load(&site->failure));
    json_object_put(atomic_load(&site->host));
}
