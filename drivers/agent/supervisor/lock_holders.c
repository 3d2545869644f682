#include "drivers/agent/supervisor/lock_holders.h"

#include "drivers/agent/system/task.h"
#include "engine/base/arena.h"
#include "engine/base/buffer.h"

#include <glob.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct holders {
    struct arena arena;
    pid_t *pids;
    size_t count;
};

static bool is_file_of(int fd, unsigned long long inode)
{
    struct stat status;

    return fstat(fd, &status) == 0 && status.st_ino == inode;
}

static void add_holder(struct holders *holders, pid_t pid)
{
    for (size_t i = 0; i < holders->count; i++) {
        if (holders->pids[i] == pid)
            return;
    }
    ARENA_APPEND(&holders->arena, holders->pids, holders->count, pid);
}

/*
 * A line reads "1: FLOCK  ADVISORY  WRITE PID MAJOR:MINOR:INODE 0 EOF". On btrfs and overlays the
 * device is not the one that stat gives.
 */
static void find_holders(const struct serial_lock *lock, struct holders *holders)
{
    FILE *locks = fopen("/proc/locks", "re");
    char line[256], pid[16], inode[32];

    if (!locks)
        return;
    while (fgets(line, sizeof(line), locks)) {
        if (sscanf(line, "%*s FLOCK %*s %*s %15s %*[^:]:%*[^:]:%31s", pid, inode) != 2)
            continue;
        const unsigned long long number = strtoull(inode, NULL, 10);

        if (is_file_of(lock->room_fd, number) || is_file_of(lock->gate_fd, number))
            add_holder(holders, (pid_t)strtol(pid, NULL, 10));
    }
    fclose(locks);
}

static bool is_label(const char *descriptor)
{
    static const char name[] = "/memfd:" SERIAL_LOCK_LABEL " ";
    char target[sizeof(name)] = "";

    return readlink(descriptor, target, sizeof(target) - 1) > 0 && strcmp(target, name) == 0;
}

/* Adds the cases that the process has labelled its locks with. False if they are `run`'s. */
static bool add_cases(struct buffer *text, pid_t pid, const char *run, bool is_supervisor)
{
    char pattern[32], label[1024];
    const char *joint = " for";
    glob_t descriptors = {0};
    bool is_other = true;

    snprintf(pattern, sizeof(pattern), "/proc/%d/fd/*", pid);
    glob(pattern, 0, NULL, &descriptors);
    for (size_t i = 0; i < descriptors.gl_pathc; i++) {
        const char *path = descriptors.gl_pathv[i];
        char *end = is_label(path) && read_small_file(path, label, sizeof(label))
                        ? strchr(label, '\n')
                        : NULL;

        if (!end)
            continue;
        *end = '\0';
        is_other &= strcmp(label, run) != 0;
        if (!end[1])
            continue;
        buffer_printf(text, "%s '%s'", joint, end + 1);
        if (is_supervisor)
            buffer_printf(text, ", run by %s", label);
        joint = " and";
    }
    globfree(&descriptors);
    return is_other;
}

static void describe_holder(struct buffer *text, pid_t pid, const char *run)
{
    const size_t before = text->length;
    struct stat status;
    struct task task;
    char path[32];

    snprintf(path, sizeof(path), "/proc/%d", pid);
    buffer_printf(text, "%spid %d", before ? "; " : "", pid);
    if (!task_read(pid, &task) || stat(path, &status) < 0)
        return;
    const struct passwd *user = getpwuid(status.st_uid);

    buffer_printf(text, " (%s, user ", task.name);
    if (user)
        buffer_puts(text, user->pw_name);
    else
        buffer_printf(text, "%u", status.st_uid);
    buffer_puts(text, task.state == 'T' ? ", stopped)" : ")");
    if (!add_cases(text, pid, run, strcmp(task.name, "rdmaspec-agent") == 0))
        buffer_truncate(text, before);
}

char *lock_holders_describe(const struct serial_lock *lock, const char *run)
{
    struct holders holders = {0};
    struct buffer text = {0};

    find_holders(lock, &holders);
    for (size_t i = 0; i < holders.count; i++)
        describe_holder(&text, holders.pids[i], run);
    buffer_puts(&text,
                holders.count ? "" : "a process that cannot be seen, as in another container");
    arena_free(&holders.arena);
    return buffer_take(&text);
}
