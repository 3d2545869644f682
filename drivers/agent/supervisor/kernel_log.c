#include "drivers/agent/supervisor/kernel_log.h"

#include "drivers/agent/supervisor/kernel_report.h"
#include "drivers/agent/system/task.h"
#include "engine/base/clock.h"
#include "engine/base/serial_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define FIRST_PID_NAMESPACE 0xeffffffcU

static const int64_t QUIET = 200 * NS_PER_MS;
static const int64_t LONGEST_REPORT = 3 * NS_PER_S;

enum owner {
    OWNER_UNKNOWN,
    OWNER_STRANGER,
    OWNER_THIS_AGENT,
    OWNER_ANOTHER_AGENT,
    OWNER_SOME_AGENT, /* it may be any, this one too */
};

/* A report that is being read. */
struct reading {
    struct kernel_report report;
    enum owner owner;
};

static bool fail_to_read(struct kernel_log *log, const char *path, const char *why)
{
    log->problem = xasprintf("%s: %s", path, why);
    if (log->fd >= 0)
        close(log->fd);
    log->fd = -1;
    return false;
}

bool kernel_log_open(struct kernel_log *log, const char *path)
{
    const char *chosen = getenv("RDMASPEC_KERNEL_LOG");
    struct stat status;

    path = path ? path : chosen && *chosen ? chosen : "/dev/kmsg";
    log->fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (log->fd < 0 || fstat(log->fd, &status) < 0)
        return fail_to_read(log, path, strerror(errno));
    log->is_file = S_ISREG(status.st_mode);
    /* A container may have its console there. */
    if (!log->is_file && !S_ISFIFO(status.st_mode) && status.st_rdev != makedev(1, 11))
        return fail_to_read(log, path, "not the kernel's log");
    log->identity = S_ISCHR(status.st_mode) ? boot_identity() : file_identity(path);
    lseek(log->fd, 0, SEEK_END);
    return true;
}

static bool shares_the_kernels_ids(void)
{
    struct stat status;

    return stat("/proc/self/ns/pid", &status) < 0 || status.st_ino == FIRST_PID_NAMESPACE;
}

static enum owner owner_of_live(pid_t id)
{
    for (struct task task; id > 1 && task_read(id, &task); id = task.parent) {
        if (id == getpid())
            return OWNER_THIS_AGENT;
        if (strcmp(task.name, "rdmaspec-agent") == 0)
            return OWNER_ANOTHER_AGENT;
    }
    return OWNER_STRANGER;
}

static bool began_in_case(const struct kernel_log *log, pid_t id)
{
    const pid_t before = log->newest_before, newest = task_newest();

    return before <= newest ? id > before && id <= newest : id > before || id <= newest;
}

/* A task that came and went during the case cannot be traced, and may have been its program. */
static enum owner owner_of(const struct kernel_log *log, pid_t id)
{
    struct task task;

    if (!shares_the_kernels_ids())
        return OWNER_STRANGER;
    if (id == log->worker)
        return OWNER_THIS_AGENT;
    const enum owner owner = owner_of_live(id);

    return owner == OWNER_STRANGER && !task_read(id, &task) && began_in_case(log, id)
               ? OWNER_SOME_AGENT
               : owner;
}

static const char *whom_it_concerns(const struct kernel_log *log, const struct reading *reading)
{
    const struct kernel_report *report = &reading->report;
    const enum owner owner = report->is_interrupt ? OWNER_UNKNOWN : reading->owner;

    /* A virtual machine that was paused reports a lockup in whatever it was running. */
    if (report->is_lockup && (report->is_starved || !report->names_rdma))
        return "none";
    if (owner == OWNER_THIS_AGENT)
        return "agent";
    if (owner == OWNER_ANOTHER_AGENT)
        return "another";
    return log->all_ours || report->names_rdma || owner == OWNER_SOME_AGENT ||
                   (report->task_is_worker && !report->is_interrupt)
               ? "host"
               : "none";
}

static void send_report(const struct kernel_log *log, struct reading *reading,
                        struct outbox *engine)
{
    if (!reading->report.text.length)
        return;
    json_object *event = json_object_new_object();
    char *id = xasprintf("%s:%" PRIu64, log->identity, reading->report.sequence);

    json_set_text(event, "event", "kernel");
    json_set_text(event, "id", id);
    json_object_object_add(event, "case", json_object_new_int64(log->case_number));
    json_set_text(event, "concerns", whom_it_concerns(log, reading));
    json_set_text(event, "text", buffer_text(&reading->report.text));
    outbox_add(engine, event);
    buffer_free(&reading->report.text);
    *reading = (struct reading){0};
    free(id);
}

/* A record reads "LEVEL,NUMBER,TIME,FLAGS;MESSAGE", and indented lines of details may follow. */
static void take_record(const struct kernel_log *log, const char *record, struct reading *reading,
                        struct outbox *engine)
{
    const char *comma = strchr(record, ','), *separator = strchr(record, ';');
    struct kernel_report *report = &reading->report;

    if (*record == ' ' || !comma || !separator)
        return;
    const char *message = separator + 1;
    const bool is_first = kernel_report_begins(report, message);

    if (is_first || kernel_report_ends(report, message))
        send_report(log, reading, engine);
    if (is_first)
        report->sequence = strtoull(comma + 1, NULL, 10);
    if (is_first || report->text.length)
        kernel_report_add(report, message);
    /* At once, while the task is likely to be there still. */
    if (report->task > 0 && reading->owner == OWNER_UNKNOWN)
        reading->owner = owner_of(log, report->task);
}

static bool read_more(struct kernel_log *log, int64_t patience)
{
    struct pollfd ready = {.fd = log->fd, .events = POLLIN};

    if (!log->is_file && clock_poll(&ready, 1, clock_now() + patience) <= 0)
        return false;
    errno = 0;
    /* EPIPE says that records were overwritten, and the next read goes on from there. */
    if (lines_fill(&log->reader, log->fd) || errno == EPIPE)
        return true;
    return !log->is_file && fail_to_read(log, "the log", errno ? strerror(errno) : "it has ended");
}

void kernel_log_report(struct kernel_log *log, struct outbox *engine)
{
    struct reading reading = {0};

    if (log->fd < 0)
        return;
    const int64_t deadline = clock_now() + LONGEST_REPORT;

    /* Another processor may still be printing a report, so wait for the rest of it. */
    while (clock_now() < deadline && read_more(log, reading.report.text.length ? QUIET : 0)) {
        for (const char *record; (record = lines_next(&log->reader));)
            take_record(log, record, &reading, engine);
    }
    send_report(log, &reading, engine);
}

void kernel_log_begin_case(struct kernel_log *log, struct outbox *engine, int64_t number,
                           pid_t worker)
{
    if (log->fd < 0)
        return;
    kernel_log_report(log, engine);
    log->case_number = number;
    log->newest_before = task_newest();
    log->worker = worker;
}
