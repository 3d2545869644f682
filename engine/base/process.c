#include "engine/base/process.h"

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

/* All that the child needs, worked out first: other threads may hold locks at the fork. */
struct plan {
    const struct process *process;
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

/* The entry of `env` for the variable that `entry` names, or NULL. */
static const char *look_up(const char *const *env, const char *entry)
{
    const size_t length = strcspn(entry, "=");

    for (; env && *env; env++) {
        if (strcspn(*env, "=") == length && strncmp(*env, entry, length) == 0)
            return *env;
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
    for (; extra && *extra; extra++) {
        if (strchr(*extra, '='))
            env[count++] = *extra;
    }
    return env;
}

static bool place_descriptors(const struct process *process)
{
    const int *wanted = process->fds;
    int copies[PROCESS_FDS];

    /* Copied out of the way first, since one's source may be another's destination. */
    for (int fd = 0; fd < PROCESS_FDS; fd++) {
        const int source = wanted[fd] ? wanted[fd] : open("/dev/null", O_RDWR | O_CLOEXEC);

        copies[fd] = fcntl(source, F_DUPFD_CLOEXEC, PROCESS_FDS);
    }
    for (int fd = 0; fd < PROCESS_FDS; fd++) {
        if ((wanted[fd] || fd <= STDERR_FILENO) && dup2(copies[fd], fd) < 0)
            return false;
    }
    for (size_t i = 0; i < process->kept_count; i++)
        fcntl(process->kept[i], F_SETFD, 0);
    return true;
}

/* A provider's socket that lived on in a child would keep its connection open. */
static void close_the_rest_on_exec(void)
{
#ifdef CLOSE_RANGE_CLOEXEC
    if (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0)
        return;
#endif
    for (int fd = STDERR_FILENO + 1; fd < FD_SETSIZE; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
}

static void isolate(pid_t parent)
{
    const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct rlimit core;

    if (terminal >= 0) {
        ioctl(terminal, TIOCNOTTY);
        close(terminal);
    }
    /* Under Yama, lets a profiler that the parent starts attach to it. */
    prctl(PR_SET_PTRACER, parent);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    if (getrlimit(RLIMIT_CORE, &core) == 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
    close_the_rest_on_exec();
}

static void drop_handlers(void)
{
    struct sigaction action;

    for (int number = 1; number < NSIG; number++) {
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    }
}

static void stand_apart(const struct process *process, pid_t parent)
{
    sigset_t none;

    if (process->distance == PROCESS_OWN_SESSION)
        setsid();
    else if (process->distance != PROCESS_IN_OUR_GROUP)
        setpgid(0, 0);
    if (process->distance == PROCESS_ISOLATED)
        isolate(parent);
    prctl(PR_SET_PDEATHSIG, process->orphan_signal);
    if (getppid() != parent)
        _exit(127);
    drop_handlers();
    signal(SIGPIPE, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(process->seconds);
}

__attribute__((noreturn)) static void become(const struct plan *plan, int report_fd)
{
    const int report = fcntl(report_fd, F_DUPFD_CLOEXEC, PROCESS_FDS);

    stand_apart(plan->process, plan->parent);
    if (place_descriptors(plan->process))
        execve(plan->path, (char *const *)plan->process->argv, (char *const *)plan->env);
    const int error = errno;

    _exit(write(report, &error, sizeof(error)) < 0 ? 126 : 127);
}

/*
 * Not fork: the library for EFA aborts in its fork handler where the kernel would copy
 * registered pages on write. No handler of ours may run in the child, which shares our memory.
 */
static pid_t spawn(const struct plan *plan, int report_fd)
{
    sigset_t all, original;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &original);
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    const pid_t pid = vfork();

    if (pid == 0)
        become(plan, report_fd);
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pthread_sigmask(SIG_SETMASK, &original, NULL);
    return pid;
}

/* The pipe closes on exec, or else carries the reason why there was none. */
static int start_child(const struct plan *plan, pid_t *pid)
{
    int report[2], error = 0;

    if (pipe2(report, O_CLOEXEC) < 0)
        return errno;
    *pid = spawn(plan, report[1]);
    if (*pid < 0)
        error = errno;
    close(report[1]);
    if (TEMP_FAILURE_RETRY(read(report[0], &error, sizeof(error))) > 0)
        waitpid(*pid, NULL, 0);
    close(report[0]);
    return error;
}

pid_t process_start(const struct process *process)
{
    const char *name = process->argv[0];
    struct plan plan = {process, NULL, merge_environment(process->env), getpid()};
    const char *search_path = look_up(plan.env, "PATH");
    pid_t pid = -1;

    plan.path = strchr(name, '/')
                    ? xstrdup(name)
                    : find_program(name, search_path ? search_path + strlen("PATH=") : NULL);
    const int error = plan.path ? start_child(&plan, &pid) : ENOENT;

    free(plan.path);
    free(plan.env);
    errno = error;
    return error ? -1 : pid;
}
