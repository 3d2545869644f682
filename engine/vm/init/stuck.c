#include "engine/vm/channel/request.h"
#include "engine/vm/init/init.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum {
    FILE_BYTES = 4096
};

static void read_task_file(const char *task, const char *name, char text[FILE_BYTES])
{
    char *path = xasprintf("%s/%s", task, name);
    const int fd = open(path, O_RDONLY);
    const ssize_t length = fd < 0 ? 0 : read(fd, text, FILE_BYTES - 1);

    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        close(fd);
    free(path);
}

/* Standard error is the console. */
void show_stuck_processes(void)
{
    char status[FILE_BYTES], stack[FILE_BYTES];
    glob_t tasks;

    if (glob("/proc/[0-9]*/task/*", 0, NULL, &tasks) != 0)
        return;
    fputs(STUCK_HEADING, stderr);
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        /* It reads "PID (NAME) STATE ...". */
        read_task_file(tasks.gl_pathv[i], "stat", status);
        const char *name_end = strrchr(status, ')');

        if (!name_end || strncmp(name_end, ") D", strlen(") D")) != 0)
            continue;
        read_task_file(tasks.gl_pathv[i], "stack", stack);
        fprintf(stderr, "task %.*s) is blocked in:\n%s", (int)(name_end - status), status, stack);
    }
    globfree(&tasks);
    tcdrain(STDERR_FILENO);
}
