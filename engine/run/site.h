/* A place where agents run: this host, the guest, or wherever a launcher leads. */
#ifndef RDMASPEC_RUN_SITE_H
#define RDMASPEC_RUN_SITE_H

#include "engine/run/link.h"

struct guest;

struct site {
    const char *peer;     /* whose launcher it is; NULL for this host or the guest */
    const char *launcher; /* a shell command that runs its arguments elsewhere */
    const char *program;  /* rdmaspec's path there; NULL for the same as here */
    struct guest *guest;
    _Atomic(char *) failure;     /* once it could not be reached, why: it is not tried again */
    _Atomic(json_object *) host; /* what its first supervisor said of it; see docs/protocol.md */
};

/*
 * Connecting has two halves, so that several launchers can be under way at once. Each gives NULL,
 * or else closes the link and gives the reason, which the caller frees.
 */
char *site_launch(struct site *site, struct link *link);
char *site_greet(struct site *site, struct link *link, int64_t launched_at, double time_scale);

/*
 * Closes a link whose supervisor has vanished or does not answer, and says what is known of the
 * cause. The caller frees that.
 */
char *site_lost(struct site *site, struct link *link);

void site_free(struct site *site);

#endif
