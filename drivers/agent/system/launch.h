/* Starting a program, for the supervisor and the worker alike. */
#ifndef RDMASPEC_AGENT_LAUNCH_H
#define RDMASPEC_AGENT_LAUNCH_H

#include <stddef.h>
#include <sys/types.h>

enum {
    /* Where a worker finds the protocol. Its standard output is the library's to misuse. */
    REQUEST_FD = 3,
    REPLY_FD = 4,
    LAUNCH_FDS
};

struct launch {
    const char *const *argv;
    const char *const *env; /* KEY=VALUE, on top of ours; may be NULL */
    int fds[LAUNCH_FDS];    /* by their number in the child; 0 is /dev/null, or none past 2 */
};

/*
 * The child has a process group of its own, no terminal, default signals and no core files, and
 * dies with its parent. Gives its pid, or -1 with errno set if the program could not be run.
 */
pid_t launch(const struct launch *options);

#endif
