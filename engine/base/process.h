/* The one way to start a program. */
#ifndef RDMASPEC_BASE_PROCESS_H
#define RDMASPEC_BASE_PROCESS_H

#include <stddef.h>
#include <sys/types.h>

enum {
    PROCESS_FDS = 5
};

/*
 * How far it stands from us. Linux schedules each session as a group, and between groups
 * sched_yield does little, so peers that share a processor must not have sessions of their own.
 */
enum process_distance {
    /* Its own group, and none of our terminal, ignored signals or descriptors; no core files. */
    PROCESS_ISOLATED,
    PROCESS_IN_OUR_GROUP,
    PROCESS_OWN_GROUP,   /* the terminal's Ctrl-C misses it */
    PROCESS_OWN_SESSION, /* nor can it ask for a password there */
};

struct process {
    const char *const *argv;
    const char *const
        *env;             /* on top of ours: KEY=VALUE, or a bare KEY to remove one. May be NULL */
    int fds[PROCESS_FDS]; /* by their number in the child; 0 is /dev/null, or none past 2 */
    const int *kept;      /* descriptors that it inherits under their own numbers */
    size_t kept_count;
    enum process_distance distance;
    int orphan_signal;    /* sent when the thread that started it ends; or 0 */
    unsigned int seconds; /* until SIGALRM; or 0 */
};

/* Gives its pid, or -1 with errno set if the program could not be run. */
pid_t process_start(const struct process *process);

#endif
