#include "engine/run/site.h"

#include "engine/base/clock.h"
#include "engine/base/program.h"
#include "engine/run/guest/guest.h"
#include "engine/run/interrupt.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define GREETING_TIMEOUT (30 * NS_PER_S)

static char *start_here(struct link *link)
{
    char *path = libexec_path("rdmaspec-agent");
    char *problem = path ? link_spawn(link, (const char *const[]){path, NULL})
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
    char *problem = link_spawn(link, (const char *const[]){"/bin/sh", "-c", command, NULL});

    buffer_puts(&link->outbox, "exec ");
    buffer_shell_word(&link->outbox, site->program ? site->program : own);
    buffer_puts(&link->outbox, " agent\n");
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

static char *read_greeting(struct site *site, struct link *link, int64_t deadline)
{
    for (json_object *message; (message = link_receive(link, deadline));) {
        const char *version = json_text_at(message, "rdmaspec");
        char *problem = NULL;

        if (version && strcmp(version, RDMASPEC_VERSION) != 0)
            problem = xasprintf("the far end is rdmaspec %s, but this is rdmaspec %s", version,
                                RDMASPEC_VERSION);
        const bool greeted = version != NULL;

        json_object_put(message);
        if (greeted)
            return problem;
    }
    return site_lost(site, link);
}

char *site_connect(struct site *site, struct link *link, double time_scale)
{
    char *none = NULL;
    const char *earlier = atomic_load(&site->failure);

    if (earlier)
        return xstrdup(earlier);
    char *problem = site->launcher ? start_by_launcher(site, link)
                    : site->guest  ? start_in_guest(site, link)
                                   : start_here(link);

    if (!problem)
        problem = read_greeting(site, link,
                                clock_now() + (int64_t)((double)GREETING_TIMEOUT * time_scale));
    if (!problem)
        return NULL;
    link_close(link);
    if (site->launcher && atomic_compare_exchange_strong(&site->failure, &none, problem))
        return xstrdup(problem);
    return problem;
}

void site_free(struct site *site)
{
    if (site->guest)
        guest_close(site->guest);
    free(atomic_load(&site->failure));
}
