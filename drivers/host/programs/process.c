/* A program that runs alongside the steps. */
#include "drivers/agent/calls/channel.h"
#include "drivers/agent/system/signals.h"
#include "drivers/host/programs/child.h"
#include "drivers/host/programs/modules.h"
#include "drivers/host/programs/proc.h"
#include "drivers/sdk/object.h"
#include "drivers/sdk/wait.h"
#include "engine/base/lines.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

struct process {
    struct child child;
    bool end_was_seen; /* by a step, which then judged it */
    bool may_fail;     /* a step has signalled it, or has found it gone */
};

static bool create_process(struct call *call, struct object *object)
{
    const struct record *args = call_args(call);
    struct process *process = object->data;
    const struct command command = {
        .argv = record_texts(args, "argv"),
        .env = record_texts(args, "env"),
        .terminal = record_bool(args, "terminal"),
    };

    return child_start(call, &process->child, &command);
}

static void describe_process(const struct object *object, struct record *fields)
{
    const struct process *process = object->data;

    record_put_u64(fields, "pid", (uint64_t)process->child.pid);
}

static bool has_crashed(struct child *child)
{
    if (!child_has_ended(child) || !WIFSIGNALED(child->status))
        return false;
    const int number = WTERMSIG(child->status);

    return number == SIGSEGV || number == SIGBUS || number == SIGABRT || number == SIGILL ||
           number == SIGFPE;
}

/* What that means depends on the spec's format, which only the engine knows. */
static void report_unjudged(struct call *call, const struct object *object)
{
    const struct process *process = object->data;
    json_object *event = json_object_new_object();

    json_set_text(event, "event", "unjudged");
    json_set_text(event, "object", object->name);
    json_set_text(event, "text", child_fate(call, &process->child));
    channel_send(event);
}

static bool destroy_process(struct call *call, struct object *object)
{
    struct process *process = object->data;

    if (!process->end_was_seen && has_crashed(&process->child))
        call_fail(call, "it %s", child_fate(call, &process->child));
    else if (!process->end_was_seen && !process->may_fail && child_has_ended(&process->child) &&
             process->child.status != 0)
        report_unjudged(call, object);
    child_close(&process->child);
    return true;
}

static struct process *process_of(struct call *call)
{
    return record_object(call_args(call), "process")->data;
}

static int64_t deadline_of(struct call *call)
{
    return clock_now() + record_time(call_args(call), "within");
}

/* Says why a wait ended without what it was for. */
static bool gave_up(struct call *call, const struct child *child, const char *awaited)
{
    const char *name = record_object(call_args(call), "process")->name;

    if (!child->ended)
        return call_errno(call, ETIMEDOUT, "waiting for %s %s", name, awaited);
    process_of(call)->may_fail = true;
    return call_errno(call, ESRCH, "waiting for %s %s, it %s", name, awaited,
                      child_fate(call, child));
}

static bool wait_for_exit(struct call *call)
{
    struct process *process = process_of(call);

    if (!child_wait(call, &process->child, deadline_of(call)))
        return gave_up(call, &process->child, "to exit");
    process->end_was_seen = true;
    child_put_results(call, &process->child);
    return true;
}

static const char *find_line(struct call *call, struct child *child, const pcre2_code *regex)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    const int64_t deadline = deadline_of(call);
    const char *line;

    do {
        while ((line = child_next_line(call, child)) &&
               pcre2_match(regex, (PCRE2_SPTR)line, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) < 0)
            continue;
    } while (!line && !child->ended && child_wait_turn(call, deadline));
    pcre2_match_data_free(match);
    return line;
}

static pcre2_code *compile_regex(struct call *call, const char *pattern)
{
    PCRE2_UCHAR reason[128];
    PCRE2_SIZE offset;
    int error;
    pcre2_code *regex =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL);

    if (!regex) {
        pcre2_get_error_message(error, reason, sizeof(reason));
        call_misuse(call, "'%s' is not a regex: %s", pattern, (const char *)reason);
    }
    return regex;
}

static bool wait_for_line(struct call *call)
{
    struct child *child = &process_of(call)->child;
    const char *pattern = record_text(call_args(call), "matches");
    pcre2_code *regex = compile_regex(call, pattern);

    if (!regex)
        return false;
    const char *line = find_line(call, child, regex);

    pcre2_code_free(regex);
    if (!line && (child->out.overflowed || child->err.overflowed))
        return call_fail(call, "the line is not in the first 4 MiB, and no more output is kept");
    if (!line)
        return gave_up(call, child, call_printf(call, "to print '%s'", pattern));
    record_put_text(call_result(call), "line", line);
    return true;
}

static bool wait_for_port(struct call *call)
{
    struct child *child = &process_of(call)->child;
    const int64_t deadline = deadline_of(call);
    unsigned int port = 0;

    while (!child_has_ended(child) && !(port = proc_listening_port(child->pid)) &&
           child_wait_turn(call, deadline))
        continue;
    if (!port)
        return gave_up(call, child, "to listen");
    record_put_u64(call_result(call), "port", port);
    return true;
}

static bool send_signal(struct call *call)
{
    struct process *process = process_of(call);
    const int number = (int)record_u64(call_args(call), "signal");

    process->may_fail |=
        child_has_ended(&process->child) || (number != SIGSTOP && number != SIGCONT);
    if (child_has_ended(&process->child))
        return call_errno(call, ESRCH, "it already %s", child_fate(call, &process->child));
    if (kill(process->child.pid, number) < 0)
        return call_errno(call, errno, "kill");
    return true;
}

static const struct field process_args[] = {
    F_TEXT("argv", "The program and its arguments. No shell reads them.", .list = true,
           .required = true),
    F_MAPPING("env", "Variables on top of the peer's own."),
    F_BOOL("terminal", "Its standard output is a terminal, so that it prints each line at once.",
           .fallback = "false"),
    {0},
};

static const struct object_type process_type = {
    .name = "process",
    .help = "A program that runs alongside the steps, until teardown at the latest.",
    .args = process_args,
    .fields = (const struct field[]){F_INTEGER("pid", "Its process id."), {0}},
    .size = sizeof(struct process),
    .create = create_process,
    .describe = describe_process,
    .destroy = destroy_process,
};

#define PROCESS_ROW F_OBJECT("process", "process", "The process.", .required = true)
#define WITHIN_ROW F_TIME("within", "How long to wait, before ETIMEDOUT.", .fallback = "20s")

static const struct field wait_args[] = {PROCESS_ROW, WITHIN_ROW, {0}};

static const struct field line_args[] = {
    PROCESS_ROW,
    F_TEXT("matches", "A regex. Lines before the first that matches are passed over.",
           .fallback = "^"),
    WITHIN_ROW,
    {0},
};

static const struct field signal_args[] = {
    PROCESS_ROW,
    F_ENUM("signal", signal_names, "The signal.", .fallback = "term", .width = sizeof(int)),
    {0},
};

static const struct field line_results[] = {F_TEXT("line", "The line, without its end."), {0}};
static const struct field port_results[] = {F_INTEGER("port", "The TCP port."), {0}};

static const struct operation operations[] = {
    {"process_wait", "Waits for a process to exit.", wait_args, child_results, wait_for_exit},
    {"process_line", "Waits for a new line on either stream; ESRCH if the process exits first.",
     line_args, line_results, wait_for_line},
    {"process_port", "Waits until a process listens on a TCP port; ESRCH if it exits first.",
     wait_args, port_results, wait_for_port},
    {"process_signal", "Sends a signal to a process; ESRCH if it has exited.", signal_args, NULL,
     send_signal},
    {0},
};

const struct module process_module = {
    .types = (const struct object_type *const[]){&process_type, NULL},
    .operations = operations,
};
