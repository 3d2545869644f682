#include "drivers/agent/supervisor/kernel_log.h"

#include "engine/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    QUOTE_LIMIT = 8 * 1024,
    QUIET_MS = 200,
};

static const int64_t LONGEST_REPORT = 3 * NS_PER_S;

/* How the kernel's own reports begin. A driver's ordinary messages begin with its name. */
static const char *const openings[] = {
    "WARNING: ",
    "BUG: ",
    "kernel BUG at ",
    "Oops",
    "Internal error: ",
    "Unable to handle kernel ",
    "general protection fault",
    "divide error: ",
    "invalid opcode: ",
    "stack segment: ",
    "Kernel panic",
    "refcount_t: ",
    "list_add corruption",
    "list_add double add",
    "list_del corruption",
    "UBSAN: ",
    "INFO: task ",
    "INFO: trying to register non-static key",
    "rcu: INFO: ",
    "watchdog: BUG: ",
};

bool kernel_log_open(struct kernel_log *log, const char *path)
{
    log->fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (log->fd < 0)
        return false;
    lseek(log->fd, 0, SEEK_END);
    return true;
}

static bool opens_report(const char *message)
{
    for (size_t i = 0; i < ARRAY_SIZE(openings); i++) {
        if (strncmp(message, openings[i], strlen(openings[i])) == 0)
            return true;
    }
    return false;
}

/* A record reads "LEVEL,NUMBER,TIME,FLAGS;MESSAGE", and indented lines of details may follow. */
static void quote_trouble(struct kernel_log *log, struct buffer *quote)
{
    for (const char *line; (line = lines_next(&log->reader));) {
        const char *separator = strchr(line, ';');

        if (*line == ' ' || !separator || quote->length >= QUOTE_LIMIT)
            continue;
        if (quote->length || opens_report(separator + 1))
            buffer_printf(quote, "%s%s", quote->length ? "\n" : "", separator + 1);
    }
}

static bool read_record(struct kernel_log *log, int timeout_ms)
{
    if (poll(&(struct pollfd){.fd = log->fd, .events = POLLIN}, 1, timeout_ms) <= 0)
        return false;
    errno = 0;
    /* EPIPE says that records were overwritten, and the next read goes on from there. */
    if (lines_fill(&log->reader, log->fd) || errno == EPIPE)
        return true;
    close(log->fd);
    log->fd = -1;
    return false;
}

void kernel_log_report(struct kernel_log *log, struct outbox *engine)
{
    struct buffer quote = {0};

    if (log->fd < 0)
        return;
    const int64_t deadline = clock_now() + LONGEST_REPORT;

    /* Another processor may still be printing a report, so wait for the rest of it. */
    while (clock_now() < deadline && read_record(log, quote.length ? QUIET_MS : 0))
        quote_trouble(log, &quote);
    if (quote.length)
        outbox_add_event(engine, "kernel", buffer_text(&quote));
    buffer_free(&quote);
}
