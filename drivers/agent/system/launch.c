#include "drivers/agent/system/launch.h"

#include "engine/base/alloc.h"
#include "engine/base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

/* All that the child needs, worked out first: a library's threads may hold locks at the fork. */
struct plan {
    const struct launch *options;
    char *path;
    const char **env;
    pid_t parent;
};

static size_t count_texts(const char *const *texts)
{
    size_t count = 0;

    while (texts && texts[count])
        count++;
    return count;
}

/* The value of the variable that `assignment` names, or NULL. */
static const char *look_up(const char *const *env, const char *assignment)
{
    const size_t length = strcspn(assignment, "=") + 1;

    for (; env && *env; env++) {
        if (strncmp(*env, assignment, length) == 0)
            return *env + length;
    }
    return NULL;
}

static const char **merge_environment(const char *const *extra)
{
    const char *const *inherited = (const char *const *)environ;
    const char **env = xcalloc(count_texts(inherited) + count_texts(extra) + 1, sizeof(*env));
    size_t count = 0;

    for (; *inherited; inherited++) {
        if (!look_up(extra, *inherited))
            env[count++] = *inherited;
    }
    for (; extra && *extra; extra++)
        env[count++] = *extra;
    return env;
}

static bool place_descriptors(const int *wanted)
{
    int copies[LAUNCH_FDS];

    /* Copied out of the way first, since one's source may be another's destination. */
    for (int fd = 0; fd < LAUNCH_FDS; fd++) {
        const int source = wanted[fd] ? wanted[fd] : open("/dev/null", O_RDWR | O_CLOEXEC);

        copies[fd] = fcntl(source, F_DUPFD_CLOEXEC, LAUNCH_FDS);
    }
    for (int fd = 0; fd < LAUNCH_FDS; fd++) {
        if (fd > STDERR_FILENO && !wanted[fd])
            close(fd);
        else if (dup2(copies[fd], fd) < 0)
            return false;
    }
    return true;
}

/* A provider's socket that lived on in a child would keep its connection open. */
static void close_the_rest_on_exec(void)
{
#ifdef CLOSE_RANGE_CLOEXEC
    if (close_range(LAUNCH_FDS, ~0U, CLOSE_RANGE_CLOEXEC) == 0)
        return;
#endif
    for (int fd = LAUNCH_FDS; fd < FD_SETSIZE; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
}

/*
 * Not with setsid: Linux schedules each session as a group, and between groups sched_yield does
 * little, so two peers that share a processor would wait out each other's time slices.
 */
static void leave_terminal(void)
{
    const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    setpgid(0, 0);
    if (terminal >= 0) {
        ioctl(terminal, TIOCNOTTY);
        close(terminal);
    }
}

static void reset_process_state(pid_t parent)
{
    sigset_t none;
    struct rlimit core;

    leave_terminal();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(127);
    /* Under Yama, lets a profiler that the parent starts attach to it. */
    prctl(PR_SET_PTRACER, parent);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (getrlimit(RLIMIT_CORE, &core) == 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
}

__attribute__((noreturn)) static void become(const struct plan *plan, int report_fd)
{
    const int report = fcntl(report_fd, F_DUPFD_CLOEXEC, LAUNCH_FDS);

    reset_process_state(plan->parent);
    close_the_rest_on_exec();
    if (place_descriptors(plan->options->fds))
        execve(plan->path, (char *const *)plan->options->argv, (char *const *)plan->env);
    const int error = errno;

    _exit(write(report, &error, sizeof(error)) < 0 ? 126 : 127);
}

/* The pipe closes on exec, or else carries the reason why there was none. */
static int start_child(const struct plan *plan, pid_t *pid)
{
    int report[2], error = 0;

    if (pipe2(report, O_CLOEXEC) < 0)
        return errno;
    *pid = fork();
    if (*pid == 0)
        become(plan, report[1]);
    if (*pid < 0)
        error = errno;
    close(report[1]);
    if (TEMP_FAILURE_RETRY(read(report[0], &error, sizeof(error))) > 0)
        waitpid(*pid, NULL, 0);
    close(report[0]);
    return error;
}

pid_t launch(const struct launch *options)
{
    const char *name = options->argv[0];
    struct plan plan = {options, NULL, merge_environment(options->env), getpid()};
    pid_t pid = -1;

    plan.path = strchr(name, '/') ? xstrdup(name) : find_program(name, look_up(plan.env, "PATH="));
    const int error = plan.path ? start_child(&plan, &pid) : ENOENT;

    free(plan.path);
    free(plan.env);
    errno = error;
    return error ? -1 : pid;
}
