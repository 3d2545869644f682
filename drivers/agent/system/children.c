#include "drivers/agent/system/children.h"

#include "drivers/agent/system/task.h"
#include "engine/base/arena.h"
#include "engine/base/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const int64_t GRACE = 500 * NS_PER_MS;
static const int64_t KILL_ROUND = 100 * NS_PER_MS;
/* Unmapping much memory takes time, and a process stuck in a driver never dies. */
static const int64_t KILL_PATIENCE = 10 * NS_PER_S;

struct process {
    pid_t pid, parent;
};

void children_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_ours(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && status.st_uid == geteuid();
}

void children_remove_shared_memory(pid_t pid, bool only_ours)
{
    DIR *folder = opendir("/dev/shm");
    char prefix[16];
    const int length = snprintf(prefix, sizeof(prefix), "%d:", pid);

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strncmp(entry->d_name, prefix, (size_t)length) == 0 &&
            (!only_ours || is_ours(dirfd(folder), entry->d_name)))
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
}

pid_t children_reap(pid_t pid, int *status)
{
    siginfo_t ended = {0};

    /* Until it is collected, no other process can have its pid, and so its files' names. */
    if (waitid(pid < 0 ? P_ALL : P_PID, (id_t)pid, &ended, WEXITED | WNOHANG | WNOWAIT) < 0)
        return -1;
    if (ended.si_pid == 0)
        return 0;
    children_remove_shared_memory(ended.si_pid, false);
    return waitpid(ended.si_pid, status, 0);
}

static pid_t parent_of(pid_t pid)
{
    struct task task;

    return task_read(pid, &task) ? task.parent : 0;
}

static void signal_below(const struct process *processes, size_t count, pid_t parent, int number)
{
    for (size_t i = 0; i < count; i++) {
        if (processes[i].parent != parent)
            continue;
        kill(processes[i].pid, number);
        /* A stopped process acts on no other signal. */
        kill(processes[i].pid, SIGCONT);
        signal_below(processes, count, processes[i].pid, number);
    }
}

static void signal_descendants(int number)
{
    DIR *folder = opendir("/proc");
    struct arena arena = {0};
    struct process *processes = NULL;
    size_t count = 0;

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

        if (pid > 0)
            ARENA_APPEND(&arena, processes, count, ((struct process){pid, parent_of(pid)}));
    }
    closedir(folder);
    signal_below(processes, count, getpid(), number);
    arena_free(&arena);
}

/* True once there is no child left. */
static bool reap_for(int64_t duration)
{
    const int64_t deadline = clock_now() + duration;

    for (pid_t pid; (pid = children_reap(-1, NULL)) >= 0;) {
        if (pid == 0 && clock_now() >= deadline)
            return false;
        if (pid == 0)
            usleep(200);
    }
    return true;
}

bool children_end_all(bool at_once)
{
    if (reap_for(0))
        return true;
    if (!at_once) {
        signal_descendants(SIGTERM);
        if (reap_for(GRACE))
            return true;
    }
    /* In rounds, because a process may fork between being listed and being killed. */
    for (int64_t waited = 0; waited < KILL_PATIENCE; waited += KILL_ROUND) {
        signal_descendants(SIGKILL);
        if (reap_for(KILL_ROUND))
            return true;
    }
    return false;
}
