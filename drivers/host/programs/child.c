#include "drivers/host/programs/child.h"

#include "drivers/agent/system/children.h"
#include "drivers/agent/system/scratch.h"
#include "drivers/agent/system/signals.h"
#include "drivers/sdk/wait.h"
#include "engine/base/lines.h"
#include "engine/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <utlist.h>

enum {
    /* Enough to empty a pipe, but a program that never stops printing cannot keep us there. */
    READS_AT_A_TIME = 64,
    EXIT_BY_SIGNAL = 128,
};

static const int64_t GRACE = 500 * NS_PER_MS;
static const int64_t NAP = 2 * NS_PER_MS;

static struct child *children;

static void close_stream(struct stream *stream)
{
    if (stream->fd < 0)
        return;
    wait_unwatch(stream->fd);
    close(stream->fd);
    stream->fd = -1;
}

static void keep_output(struct stream *stream, const char *bytes, size_t length)
{
    stream->overflowed |= stream->text.length + length > OUTPUT_LIMIT;
    if (stream->overflowed)
        return;
    buffer_add(&stream->text, bytes, length);
    /* So that the report of a failed case shows it. */
    if (!stream->quiet)
        write_all(STDERR_FILENO, bytes, length);
}

static void read_stream(void *context)
{
    struct stream *stream = context;
    char chunk[16 * 1024];

    for (int i = 0; i < READS_AT_A_TIME && stream->fd >= 0; i++) {
        const ssize_t length = read(stream->fd, chunk, sizeof(chunk));

        if (length > 0)
            keep_output(stream, chunk, (size_t)length);
        else if (length < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        else
            close_stream(stream);
    }
}

static bool open_terminal(int ends[2])
{
    struct termios raw = {0};

    cfmakeraw(&raw);
    if (openpty(&ends[0], &ends[1], NULL, &raw, NULL) < 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

static bool open_stream(struct stream *stream, bool terminal, int *childs_end)
{
    int ends[2];

    if (terminal ? !open_terminal(ends) : pipe2(ends, O_CLOEXEC) < 0)
        return false;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    stream->fd = ends[0];
    *childs_end = ends[1];
    wait_watch(stream->fd, read_stream, stream);
    return true;
}

/* Gives 0 or an errno. */
static int launch_with_streams(struct child *child, const struct command *command)
{
    int out = 0, err = 0;

    if ((command->stdout_fd || open_stream(&child->out, command->terminal, &out)) &&
        open_stream(&child->err, false, &err))
        child->pid = process_start(&(struct process){
            .orphan_signal = SIGKILL,
            .argv = command->argv,
            .env = command->env,
            .fds = {command->stdin_fd, out ? out : command->stdout_fd, err},
        });
    const int error = child->pid > 0 ? 0 : errno;

    if (!error)
        scratch_note_process(child->pid);
    if (out)
        close(out);
    if (err)
        close(err);
    return error;
}

/* Gives 0 or an errno. */
static int start(struct child *child, const struct command *command)
{
    /* The new program must not take a zombie for a process that still runs. */
    for (struct child *other = children; other; other = other->next)
        child_has_ended(other);
    *child = (struct child){.out.fd = -1, .out.quiet = command->quiet, .err.fd = -1};
    const int error = launch_with_streams(child, command);

    if (error) {
        close_stream(&child->out);
        close_stream(&child->err);
    } else {
        DL_APPEND(children, child);
    }
    return error;
}

bool child_start(struct call *call, struct child *child, const struct command *command)
{
    if (!command->argv[0])
        return call_misuse(call, "argv is an empty list");
    const int error = start(child, command);

    return !error || call_errno(call, error, "cannot run %s", command->argv[0]);
}

bool child_has_ended(struct child *child)
{
    if (!child->ended && children_reap(child->pid, &child->status) != 0) {
        child->ended = true;
        read_stream(&child->out);
        read_stream(&child->err);
    }
    return child->ended;
}

/* Blocks, since it must also work in a step that was cancelled. */
static void signal_and_wait(struct child *child, int number)
{
    const int64_t deadline = clock_now() + GRACE;

    if (child_has_ended(child))
        return;
    kill(-child->pid, number);
    kill(-child->pid, SIGCONT);
    while (!child_has_ended(child) && clock_now() < deadline)
        usleep(200);
}

void child_close(struct child *child)
{
    signal_and_wait(child, SIGTERM);
    signal_and_wait(child, SIGKILL);
    close_stream(&child->out);
    close_stream(&child->err);
    buffer_free(&child->out.text);
    buffer_free(&child->err.text);
    DL_DELETE(children, child);
}

bool child_wait_turn(struct call *call, int64_t deadline)
{
    return wait_nap(call, NAP, deadline);
}

bool child_wait(struct call *call, struct child *child, int64_t deadline)
{
    while (!child_has_ended(child) && child_wait_turn(call, deadline))
        continue;
    return child->ended;
}

static const char *next_line(struct call *call, struct stream *stream, bool ended)
{
    const char *start = buffer_text(&stream->text) + stream->lines_end;
    const size_t left = stream->text.length - stream->lines_end;
    const char *newline = memchr(start, '\n', left);

    if (!newline && !(ended && left))
        return NULL;
    const size_t length = newline ? (size_t)(newline - start) : left;

    stream->lines_end += length + (newline != NULL);
    return call_printf(call, "%.*s", (int)length, start);
}

const char *child_next_line(struct call *call, struct child *child)
{
    const bool ended = child_has_ended(child);
    const char *line = next_line(call, &child->out, ended);

    return line ? line : next_line(call, &child->err, ended);
}

static const char *last_line(struct call *call, const struct buffer *output)
{
    const char *text = buffer_text(output);
    size_t end = output->length;

    while (end > 0 && text[end - 1] == '\n')
        end--;
    const char *newline = memrchr(text, '\n', end);
    const char *start = newline ? newline + 1 : text;

    return call_printf(call, "%.*s", (int)(text + end - start), start);
}

const char *child_fate(struct call *call, const struct child *child)
{
    const char *complaint = last_line(call, &child->err.text);
    const char *how = WIFSIGNALED(child->status)
                          ? call_printf(call, "died of %s", signal_name(WTERMSIG(child->status)))
                          : call_printf(call, "exited with %d", WEXITSTATUS(child->status));

    return call_printf(call, "%s%s%.200s", how, *complaint ? ": " : "", complaint);
}

const struct field child_results[] = {
    F_INTEGER("exit", "The exit status, or 128 plus the number of the signal that ended it."),
    F_ENUM("signal", signal_names, "The signal that ended it, or 0."),
    F_TEXT("stdout", "All its standard output. Absent if that passed 4 MiB."),
    F_TEXT("stderr", "All its standard error. Absent if that passed 4 MiB."),
    {0},
};

/* A part would let `not: {contains: ...}` pass wrongly, whereas an absent field fails. */
static void put_stream(struct call *call, const char *name, const struct stream *stream)
{
    if (!stream->overflowed)
        record_put_bytes(call_result(call), name, buffer_text(&stream->text), stream->text.length);
}

void child_put_results(struct call *call, const struct child *child)
{
    const int signal = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;

    record_put_u64(call_result(call), "exit",
                   signal ? EXIT_BY_SIGNAL + signal : WEXITSTATUS(child->status));
    record_put_u64(call_result(call), "signal", signal);
    put_stream(call, "stdout", &child->out);
    put_stream(call, "stderr", &child->err);
}

bool run_helper(struct call *call, const struct command *command)
{
    struct child child;
    const int error = start(&child, command);

    if (error)
        return call_fail(call, "cannot run %s: %s", command->argv[0], strerror(error));
    bool succeeded = child_wait(call, &child, WAIT_FOREVER);

    if (succeeded && child.status != 0 && !command->may_fail)
        succeeded = call_fail(call, "%s %s", command->argv[0], child_fate(call, &child));
    child_close(&child);
    return succeeded;
}

bool run_helper_into(struct call *call, struct command command, const char *path)
{
    command.stdout_fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (command.stdout_fd < 0)
        return call_fail(call, "cannot write %s: %m", path);
    const bool succeeded = run_helper(call, &command);

    close(command.stdout_fd);
    return succeeded;
}
