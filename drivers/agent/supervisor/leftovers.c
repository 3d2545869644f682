#include "drivers/agent/supervisor/leftovers.h"

#include "drivers/agent/system/children.h"
#include "drivers/agent/system/ownership.h"
#include "drivers/agent/system/scratch.h"
#include "drivers/agent/system/task.h"
#include "engine/base/buffer.h"
#include "engine/base/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const int64_t KILL_PATIENCE = 10 * NS_PER_S;

/* A zombie has no environment. */
static bool has_in_environment(pid_t pid, const char *entry)
{
    char path[32], *line = NULL;
    struct stat status;
    size_t size = 0;
    bool found = false;

    snprintf(path, sizeof(path), "/proc/%d/environ", pid);
    FILE *file = stat(path, &status) == 0 && status.st_uid == geteuid() ? fopen(path, "re") : NULL;

    if (!file)
        return false;
    while (!found && getdelim(&line, &size, '\0', file) > 0)
        found = strcmp(line, entry) == 0;
    free(line);
    fclose(file);
    return found;
}

/* Gives how many it found. */
static unsigned int kill_descendants(const char *scratch)
{
    char *entry = xasprintf(SCRATCH_VARIABLE "=%s", scratch);
    DIR *folder = opendir("/proc");
    unsigned int count = 0;

    for (const struct dirent *each; folder && (each = readdir(folder));) {
        const pid_t pid = (pid_t)strtol(each->d_name, NULL, 10);

        if (pid > 0 && has_in_environment(pid, entry) && kill(pid, SIGKILL) == 0) {
            children_remove_shared_memory(pid, true);
            count++;
        }
    }
    if (folder)
        closedir(folder);
    free(entry);
    return count;
}

/* In rounds, because a process may fork between being listed and being killed. */
static unsigned int end_descendants(const char *scratch)
{
    const int64_t deadline = clock_now() + KILL_PATIENCE;
    const unsigned int count = kill_descendants(scratch);

    while (count && clock_now() < deadline && kill_descendants(scratch))
        usleep(10000);
    return count;
}

/* A number that is in use again is another process's, and so are the files. */
static void remove_if_ended(pid_t pid)
{
    struct task task;

    if (!task_read(pid, &task) || task.state == 'Z')
        children_remove_shared_memory(pid, true);
}

/* In a process of its own, since each command ends with all the children of whoever runs it. */
static void run_undos(const char *scratch, const char *folder, struct buffer *account)
{
    const int output = memfd_create("undo", MFD_CLOEXEC);
    const pid_t pid = output < 0 ? -1 : fork();
    char text[512];

    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        children_adopt_orphans();
        if (chdir(folder) == 0)
            scratch_run_undos(scratch, output);
        else
            dprintf(output, "not run, since %s is gone", folder);
        _exit(0);
    }
    if (pid > 0)
        waitpid(pid, NULL, 0);
    const ssize_t length = pid < 0 ? 0 : pread(output, text, sizeof(text), 0);

    if (pid < 0)
        buffer_puts(account, " (not run, for want of a process)");
    if (length > 0)
        buffer_printf(account, " (%.*s)", (int)length - (text[length - 1] == '\n'), text);
    close(output);
}

/* An `undo` in another network namespace would change the wrong interfaces. */
static bool clean_up(const char *scratch, const struct abandoned *abandoned, struct buffer *account)
{
    const char *own = getenv(SCRATCH_VARIABLE);
    const unsigned int undos = scratch_count_undos(scratch);

    if (abandoned->before_boot)
        return true;
    if ((own && strcmp(own, scratch) == 0) || (undos && !abandoned->same_network))
        return false;
    const unsigned int processes = end_descendants(scratch);

    if (processes)
        buffer_printf(account, ", %u process%s", processes, processes == 1 ? "" : "es");
    if (undos) {
        buffer_printf(account, ", %u undo command%s", undos, undos == 1 ? "" : "s");
        run_undos(scratch, abandoned->folder, account);
    }
    scratch_each_process(scratch, remove_if_ended);
    return true;
}

static void sweep_folder(const char *scratch, json_object *lines)
{
    struct buffer account = {0};
    struct abandoned abandoned;

    if (!ownership_take_over(scratch, &abandoned))
        return;
    buffer_puts(&account, scratch);
    if (clean_up(scratch, &abandoned, &account) && remove_tree(scratch))
        json_object_array_add(lines, json_object_new_string(buffer_text(&account)));
    ownership_give_up(&abandoned);
    buffer_free(&account);
}

json_object *leftovers_sweep(void)
{
    json_object *lines = json_object_new_array();
    char *parent = realpath(scratch_parent(), NULL);
    DIR *folder = parent ? opendir(parent) : NULL;

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!scratch_is_named_so(entry->d_name))
            continue;
        char *scratch = xasprintf("%s/%s", parent, entry->d_name);

        sweep_folder(scratch, lines);
        free(scratch);
    }
    if (folder)
        closedir(folder);
    free(parent);
    return lines;
}
