/* A program that the worker runs. Its output is collected in every wait, so it never blocks. */
#ifndef RDMASPEC_HOST_PROGRAMS_CHILD_H
#define RDMASPEC_HOST_PROGRAMS_CHILD_H

#include "drivers/sdk/call.h"
#include "engine/base/buffer.h"

#include <sys/types.h>

enum {
    OUTPUT_LIMIT = 4 * 1024 * 1024
};

struct stream {
    int fd; /* -1 once it has ended */
    struct buffer text;
    size_t lines_end; /* how much of the text child_next_line has given */
    bool quiet;       /* not copied to the worker's standard error */
    bool overflowed;  /* `text` is only the first OUTPUT_LIMIT bytes */
};

/* It must not move between child_start and child_close. */
struct child {
    pid_t pid;
    struct stream out, err;
    bool ended;
    int status; /* as from waitpid */
    struct child *prev, *next;
};

struct command {
    const char *const *argv;
    const char *const *env; /* on top of the worker's; may be NULL */
    int stdin_fd;           /* 0 for none */
    int stdout_fd;          /* 0 to collect it */
    bool terminal;          /* standard output is one, so that the program does not buffer it */
    bool quiet;    /* standard output is chatter, to be kept out of a failed case's report */
    bool may_fail; /* run_helper accepts any exit status */
};

bool child_start(struct call *call, struct child *child, const struct command *command);
/* Ends it if need be, with SIGTERM and then SIGKILL, and frees the output. */
void child_close(struct child *child);

/* If it has, all its output is in. */
bool child_has_ended(struct child *child);
/* One turn of waiting for anything about a child; as wait_turn. */
bool child_wait_turn(struct call *call, int64_t deadline);
/* False if the deadline passes or the step is cancelled. */
bool child_wait(struct call *call, struct child *child, int64_t deadline);

/* The next whole line of either stream, valid for the step; NULL if there is none yet. */
const char *child_next_line(struct call *call, struct child *child);

/* For messages: "exited with 1: its last line of standard error". */
const char *child_fate(struct call *call, const struct child *child);

/* The results of a child that has ended. */
extern const struct field child_results[];
void child_put_results(struct call *call, const struct child *child);

/* Runs a helper to its end. Any exit but 0 fails the call. */
bool run_helper(struct call *call, const struct command *command);
/* The same, with its standard output in a new file. */
bool run_helper_into(struct call *call, struct command command, const char *path);

#endif
