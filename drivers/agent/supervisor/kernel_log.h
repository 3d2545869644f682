/* Finds warnings and oopses among the kernel's messages. */
#ifndef RDMASPEC_SUPERVISOR_KERNEL_LOG_H
#define RDMASPEC_SUPERVISOR_KERNEL_LOG_H

#include "drivers/agent/supervisor/outbox.h"

struct kernel_log {
    int fd; /* -1 when the kernel is not watched */
    struct line_reader reader;
};

/* Skips what the log already holds. On failure, errno says why. */
bool kernel_log_open(struct kernel_log *log, const char *path);

/* Reads what is new, and adds a `kernel` event if there is trouble in it. */
void kernel_log_report(struct kernel_log *log, struct outbox *engine);

#endif
