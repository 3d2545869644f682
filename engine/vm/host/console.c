#include "engine/vm/host/console.h"

#include "engine/base/buffer.h"
#include "engine/vm/channel/request.h"

#include <stdlib.h>
#include <string.h>

#define PANIC "Kernel panic - not syncing: "
/* The kernel counts its oopses. */
#define FIRST_OOPS " [#1]"

enum {
    TAIL_LINES = 40,
    MOST_FRAMES = 48,
    /* From the line that says what happened to the one that counts the oops. */
    LONGEST_PREAMBLE = 12,
};

/* Without their timestamps. */
struct log {
    const char **lines;
    size_t count;
};

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool has_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

/* "[  1.234567]", and with PRINTK_CALLER also "[ T123]". */
static const char *skip_prefixes(const char *line)
{
    for (size_t length;
         *line == '[' && line[1 + (length = strspn(line + 1, " .0123456789TC"))] == ']';)
        line += length + 2;
    return line + strspn(line, " ");
}

static struct log split(const char *console, struct arena *arena)
{
    struct log log = {0};

    for (char *rest = arena_strdup(arena, console), *line; (line = strsep(&rest, "\n"));)
        ARENA_APPEND(arena, log.lines, log.count, skip_prefixes(line));
    return log;
}

/* log->count if no line has it. */
static size_t find(const struct log *log, const char *part)
{
    size_t at = 0;

    while (at < log->count && !strstr(log->lines[at], part))
        at++;
    return at;
}

static bool opens_report(const char *line)
{
    static const char *const openings[] = {
        "BUG: ",      "kernel BUG at ", "WARNING: ", " corruption", " double add",
        "usercopy: ", "UBSAN: ",        "INFO: ",    NULL};

    return has_any(line, openings);
}

static bool closes_report(const char *line)
{
    return begins(line, "</TASK>") || begins(line, "---[ end ");
}

/* A failed check, as of a list, says what it found some lines before the oops that it causes. */
static size_t start_of_oops(const struct log *log, size_t oops)
{
    size_t start = oops;

    for (size_t at = oops; at-- > 0 && oops - at <= LONGEST_PREAMBLE;) {
        if (closes_report(log->lines[at]))
            break;
        if (opens_report(log->lines[at]))
            start = at;
    }
    return start;
}

/* These panics only follow from the report before them. */
static size_t start_of_panic(const struct log *log, size_t panic)
{
    static const char *const sequels[] = {"panic_on_warn", "softlockup", "hung_task", "RCU Stall",
                                          NULL};

    for (size_t at = panic; has_any(log->lines[panic], sequels) && at-- > 0;)
        if (opens_report(log->lines[at]))
            return at;
    return panic;
}

static bool is_frame(const char *line)
{
    const char *offset = strstr(line, "+0x");

    return offset && !memchr(line, ' ', (size_t)(offset - line));
}

/* Frames with a question mark are leftovers on the stack, unless the unwinder only guesses. */
static size_t add_stack(struct buffer *report, const struct log *log, size_t at, bool guesses)
{
    const size_t top = report->length;
    size_t frames = 0;
    bool in_nmi = false;

    while (++at < log->count && !closes_report(log->lines[at]) && frames < MOST_FRAMES) {
        const char *line = log->lines[at];
        const bool is_site = begins(line, "RIP: 0010:");
        const bool is_call = is_frame(guesses && begins(line, "? ") ? line + 2 : line);

        in_nmi = begins(line, "<NMI>") || (in_nmi && !begins(line, "</NMI>"));
        /* So far it was the way from our own NMI to the panic. */
        if (is_site && in_nmi) {
            buffer_truncate(report, top);
            frames = 0;
        }
        if (is_site || is_call || begins(line, "Workqueue: "))
            buffer_printf(report, "\n  %s", line);
        frames += is_call;
    }
    return frames;
}

static char *report_from(const struct log *log, size_t start)
{
    struct buffer report = {0};

    buffer_puts(&report, log->lines[start]);
    if (add_stack(&report, log, start, false) == 0) {
        buffer_truncate(&report, strlen(log->lines[start]));
        add_stack(&report, log, start, true);
    }
    return buffer_take(&report);
}

static char *fatal_report(const char *console)
{
    struct arena arena = {0};
    const struct log log = split(console, &arena);
    const size_t oops = find(&log, FIRST_OOPS), panic = find(&log, PANIC);
    char *report = NULL;

    if (oops < panic)
        report = report_from(&log, start_of_oops(&log, oops));
    /* Where the first process has exited, what it printed says more than the kernel's stack. */
    else if (panic < log.count && !strstr(log.lines[panic], "Attempted to kill init"))
        report = report_from(&log, start_of_panic(&log, panic));
    arena_free(&arena);
    return report;
}

/* What follows a panic's line is only its stack. */
static char *last_lines(const char *console)
{
    const char *panic = strstr(console, PANIC);
    const char *end = panic ? strchrnul(panic, '\n') : strchr(console, '\0');
    const char *stuck = strstr(console, STUCK_HEADING), *start = end;

    if (stuck && stuck < end)
        return xstrdup(stuck);
    for (int lines = 0; start > console && (start[-1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    return xasprintf("%.*s", (int)(end - start), start);
}

bool console_shows_panic(const char *console)
{
    return strstr(console, PANIC) != NULL;
}

char *console_account(const char *fate, const char *console)
{
    char *report = fatal_report(console), *tail = last_lines(console);
    char *account = report  ? xasprintf("%s: %s", fate, report)
                    : *tail ? xasprintf("%s; its console:\n%s", fate, tail)
                            : xstrdup(fate);

    free(report);
    free(tail);
    return account;
}
