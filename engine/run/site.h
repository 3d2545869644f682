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
    _Atomic(char *) failure; /* once it could not be reached, why: it is not tried again */
};

/* Starts a supervisor and reads its greeting. Otherwise gives the reason, which the caller frees.
 */
char *site_connect(struct site *site, struct link *link, double time_scale);

/*
 * Closes a link whose supervisor has vanished or does not answer, and says what is known of the
 * cause. The caller frees that.
 */
char *site_lost(struct site *site, struct link *link);

void site_free(struct site *site);

#endif
