/* One warning, oops or other report of the kernel, put together from its messages. */
#ifndef RDMASPEC_SUPERVISOR_KERNEL_REPORT_H
#define RDMASPEC_SUPERVISOR_KERNEL_REPORT_H

#include "engine/base/buffer.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Zeroed, it has not begun. */
struct kernel_report {
    struct buffer text;  /* the first 8 KiB */
    uint64_t sequence;   /* of its first record */
    pid_t task;          /* the one that it names first, or 0 */
    bool task_is_worker; /* by its name, of some run */
    bool names_rdma;     /* in where it happened, not in what is merely loaded */
    bool is_interrupt;   /* so its task only happened to be running */
    bool is_lockup;      /* an interrupt finds those, but the task is their cause */
    bool is_starved;     /* the kernel says that it had no processor at all */
    bool has_stack;
    bool below_interrupt;
};

/* Whether the message is the first of a report, given the one that is under way. */
bool kernel_report_begins(const struct kernel_report *current, const char *message);
/* Whether the message closes the report, and is no part of it. */
bool kernel_report_ends(const struct kernel_report *report, const char *message);

void kernel_report_add(struct kernel_report *report, const char *message);

#endif
