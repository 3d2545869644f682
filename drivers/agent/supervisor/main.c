/* rdmaspec-agent: the supervisor's loop. */
#include "drivers/agent/supervisor/supervisor.h"
#include "drivers/agent/system/children.h"
#include "engine/base/clock.h"
#include "engine/base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    /* Past this much that the engine has not taken, the worker is made to wait. */
    BACKLOG_LIMIT = 1024 * 1024,
    FAREWELL_MS = 1000,
};

/* Its deadlines are long, and in an emulated guest each tick is dear. */
static const int64_t CLOCK_TICK = 200 * NS_PER_MS;

enum source {
    SIGNALS,
    FROM_ENGINE,
    TO_ENGINE,
    FROM_WORKER,
    TO_WORKER,
    WORKER_STDOUT,
    WORKER_STDERR,
    KERNEL,
    SOURCE_COUNT
};

static int open_signals(void)
{
    static const int handled[] = {SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGQUIT};
    sigset_t set;

    /* An inherited SIG_IGN would have children vanish without a status. */
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    sigemptyset(&set);
    for (size_t i = 0; i < ARRAY_SIZE(handled); i++)
        sigaddset(&set, handled[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* False if one of them asks the supervisor to end. */
static bool take_signals(struct supervisor *supervisor, int fd)
{
    for (struct signalfd_siginfo info; read(fd, &info, sizeof(info)) > 0;) {
        if (info.ssi_signo != SIGCHLD)
            return false;
    }
    supervisor_check_children(supervisor);
    return true;
}

static bool take_input(struct supervisor *supervisor)
{
    if (!lines_fill(&supervisor->input, STDIN_FILENO))
        return false;
    for (const char *line; (line = lines_next(&supervisor->input));)
        supervisor_take_line(supervisor, line);
    return true;
}

static void wait_for_work(const struct supervisor *supervisor, int signal_fd, struct pollfd *fds)
{
    const struct worker *worker = &supervisor->worker;
    const size_t backlog = supervisor->engine.pending.length;
    const int fd_of[SOURCE_COUNT] = {
        [SIGNALS] = signal_fd,
        [FROM_ENGINE] = STDIN_FILENO,
        [TO_ENGINE] = supervisor->engine.fd,
        [FROM_WORKER] = backlog < BACKLOG_LIMIT ? worker->reply_fd : -1,
        [TO_WORKER] = worker->requests.pending.length ? worker->requests.fd : -1,
        [WORKER_STDOUT] = worker->stdout_fd,
        [WORKER_STDERR] = worker->stderr_fd,
        [KERNEL] = supervisor->kernel.is_file ? -1 : supervisor->kernel.fd,
    };

    for (size_t i = 0; i < SOURCE_COUNT; i++)
        fds[i] = (struct pollfd){.fd = fd_of[i], .events = POLLIN};
    /* With no events asked for, poll still says when the reader has gone. */
    fds[TO_ENGINE].events = backlog ? POLLOUT : 0;
    fds[TO_WORKER].events = POLLOUT;
    clock_poll_eagerly(fds, SOURCE_COUNT,
                       supervisor->lease_end ? supervisor->lease_end : INT64_MAX);
}

static bool serve_once(struct supervisor *supervisor, int signal_fd)
{
    struct pollfd fds[SOURCE_COUNT];

    outbox_flush(&supervisor->worker.requests);
    if (!outbox_flush(&supervisor->engine))
        return false;
    wait_for_work(supervisor, signal_fd, fds);
    if (!fds[FROM_ENGINE].revents && supervisor->lease_end && clock_now() >= supervisor->lease_end)
        return false;
    if (fds[WORKER_STDOUT].revents)
        worker_read_stdout(&supervisor->worker, &supervisor->capture);
    if (fds[WORKER_STDERR].revents)
        worker_read_stderr(&supervisor->worker, &supervisor->capture);
    if (fds[KERNEL].revents)
        kernel_log_report(&supervisor->kernel, &supervisor->engine);
    if (fds[FROM_WORKER].revents)
        supervisor_relay(supervisor);
    if (fds[SIGNALS].revents && !take_signals(supervisor, signal_fd))
        return false;
    if (fds[FROM_ENGINE].revents && !take_input(supervisor))
        return false;
    return !(fds[TO_ENGINE].revents & (POLLERR | POLLHUP | POLLNVAL));
}

static void serve(struct supervisor *supervisor, int signal_fd)
{
    struct outbox *engine = &supervisor->engine;

    /* A launcher may have left a line of its own unfinished. */
    outbox_add_line(engine, "\n{\"rdmaspec\":\"" RDMASPEC_VERSION "\"}");
    while (serve_once(supervisor, signal_fd))
        continue;
    worker_stop(&supervisor->worker, &supervisor->capture, false);
    kernel_log_report(&supervisor->kernel, engine);
    while (outbox_flush(engine) && engine->pending.length &&
           poll(&(struct pollfd){.fd = engine->fd, .events = POLLOUT}, 1, FAREWELL_MS) > 0)
        continue;
}

static bool read_options(struct supervisor *supervisor, int argc, char **argv)
{
    static const char option[] = "--watch-kernel";

    if (argc == 1) {
        kernel_log_open(&supervisor->kernel, NULL);
        return true;
    }
    const char *rest = strncmp(argv[1], option, strlen(option)) ? NULL : argv[1] + strlen(option);

    if (argc > 2 || !rest || (*rest && *rest != '=')) {
        fprintf(stderr, "usage: rdmaspec agent [%s[=LOG]]\n", option);
        return false;
    }
    supervisor->kernel.all_ours = true;
    if (kernel_log_open(&supervisor->kernel, *rest ? rest + 1 : "/dev/kmsg"))
        return true;
    fprintf(stderr, "rdmaspec agent: cannot read %s\n", supervisor->kernel.problem);
    return false;
}

int main(int argc, char **argv)
{
    static struct supervisor supervisor = {.engine.fd = STDOUT_FILENO, .kernel.fd = -1};
    const int output_flags = fcntl(STDOUT_FILENO, F_GETFL);

    supervisor.worker = NO_WORKER;
    if (!read_options(&supervisor, argc, argv))
        return 2;
    const int signal_fd = open_signals();

    if (signal_fd < 0 || output_flags < 0) {
        perror("rdmaspec agent");
        return 2;
    }
    clock_discount_stalls(CLOCK_TICK);
    children_adopt_orphans();
    fcntl(STDOUT_FILENO, F_SETFL, output_flags | O_NONBLOCK);
    serve(&supervisor, signal_fd);
    fcntl(STDOUT_FILENO, F_SETFL, output_flags);
    return 0;
}
