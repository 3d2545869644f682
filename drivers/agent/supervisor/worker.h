/* The worker process, as the supervisor holds it. */
#ifndef RDMASPEC_SUPERVISOR_WORKER_H
#define RDMASPEC_SUPERVISOR_WORKER_H

#include "drivers/agent/supervisor/capture.h"
#include "drivers/agent/supervisor/outbox.h"

#include <sys/types.h>

enum worker_state {
    WORKER_ABSENT,
    WORKER_RUNNING,
    WORKER_PAUSING,
    WORKER_PAUSED,
    WORKER_LOST, /* it ended unasked, and the engine may not know yet */
};

/* A descriptor that is not open is -1. */
struct worker {
    enum worker_state state;
    pid_t pid;
    char *scratch;
    int ownership_fd;
    struct outbox requests;
    struct line_reader replies;
    int reply_fd, stdout_fd, stderr_fd;
};

#define NO_WORKER                                                                                  \
    ((struct worker){                                                                              \
        .ownership_fd = -1, .requests.fd = -1, .reply_fd = -1, .stdout_fd = -1, .stderr_fd = -1})

/* From a `start`. Gives NULL, or else the reason for failing, which the caller frees. */
char *worker_start(struct worker *worker, const char *driver, const json_object *request);

void worker_read_stdout(struct worker *worker, struct capture *capture);
void worker_read_stderr(struct worker *worker, struct capture *capture);

/* Ends it and its descendants, runs its `undo` commands and removes what it left. False if one of
 * them survives SIGKILL. */
bool worker_stop(struct worker *worker, struct capture *capture, bool at_once);

void close_descriptor(int *fd);

#endif
