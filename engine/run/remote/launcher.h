/* A place where agents run: this host, the guest, or wherever a launcher leads. */
#ifndef RDMASPEC_RUN_REMOTE_LAUNCHER_H
#define RDMASPEC_RUN_REMOTE_LAUNCHER_H

#include "engine/run/remote/connection.h"

struct guest;

struct host {
    const char *peer;        /* whose launcher it is; NULL for this host or the guest */
    const char *launcher;    /* a shell command that runs its arguments elsewhere */
    const char *program;     /* rdmaspec's path there; NULL for the same as here */
    struct guest *guest;     /* under --vm, every host is in it; the one with no launcher owns it */
    _Atomic(char *) failure; /* once it could not be reached, why: it is not tried again */
    _Atomic(json_object *)
        description; /* what its first supervisor said of it; see docs/protocol.md */
};

/* Whether it may be another machine, with locks of its own and a link that can be cut. */
bool host_is_distant(const struct host *host);

/*
 * Connecting has two halves, so that several launchers can be under way at once. Each gives NULL,
 * or else closes the connection and gives the reason, which the caller frees.
 */
char *launcher_start(struct host *host, struct connection *connection);
char *launcher_greet(struct host *host, struct connection *connection, int64_t launched_at,
                     double time_scale);

/*
 * Closes a connection whose supervisor has vanished or does not answer, and says what is known of
 * the cause. The caller frees that.
 */
char *launcher_lost(struct host *host, struct connection *connection);

void host_free(struct host *host);

#endif
