/* Stands between the engine and a worker, and outlives whatever happens to the worker. */
#ifndef RDMASPEC_SUPERVISOR_SUPERVISOR_H
#define RDMASPEC_SUPERVISOR_SUPERVISOR_H

#include "drivers/agent/supervisor/kernel_log.h"
#include "drivers/agent/supervisor/worker.h"
#include "engine/base/serial_lock.h"

struct supervisor {
    struct line_reader input;
    struct outbox engine;
    struct worker worker;
    struct capture capture;
    struct kernel_log kernel;
    struct serial_lock serial_lock; /* opened on first need */
    bool has_serial_lock;
    int64_t lease_end; /* when the engine counts as gone; 0 for never */
};

/* Carries out one line from the engine, or passes it on. */
void supervisor_take_line(struct supervisor *supervisor, const char *line);

/* Passes on what the worker has sent, after the events that must come first. */
void supervisor_relay(struct supervisor *supervisor);

/* Follows SIGCHLD: the worker may have paused or died. */
void supervisor_check_children(struct supervisor *supervisor);

#endif
