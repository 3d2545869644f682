/* Finds the reports among the kernel's messages, and says whom each concerns. */
#ifndef RDMASPEC_SUPERVISOR_KERNEL_LOG_H
#define RDMASPEC_SUPERVISOR_KERNEL_LOG_H

#include "drivers/agent/supervisor/outbox.h"

#include <sys/types.h>

struct kernel_log {
    int fd;         /* -1 when the kernel is not watched */
    char *problem;  /* then why */
    char *identity; /* equal where two supervisors read one log */
    bool is_file;   /* which poll cannot wait for */
    bool all_ours;  /* as in a guest, where nothing else runs */
    struct line_reader reader;
    int64_t case_number; /* the engine's, for the events */
    pid_t newest_before; /* of the tasks that are older than the case */
    pid_t worker;        /* the case's, also once it has ended */
};

/* Skips what the log already holds. For a NULL path it is RDMASPEC_KERNEL_LOG, or /dev/kmsg. */
bool kernel_log_open(struct kernel_log *log, const char *path);

/* Reads what is new, and adds a `kernel` event for each report in it. */
void kernel_log_report(struct kernel_log *log, struct outbox *engine);

/* Reports what is older under the number of the case before. `worker` is 0 if there is none yet. */
void kernel_log_begin_case(struct kernel_log *log, struct outbox *engine, int64_t number,
                           pid_t worker);

#endif
