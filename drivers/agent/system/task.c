#include "drivers/agent/system/task.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool read_small_file(const char *path, char *text, size_t size)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);

    if (fd >= 0)
        close(fd);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool task_read(pid_t id, struct task *task)
{
    char path[32], text[256];

    snprintf(path, sizeof(path), "/proc/%d/stat", id);
    read_small_file(path, text, sizeof(text));
    /* The line reads "ID (NAME) STATE PARENT", and the name may hold anything. */
    const char *open = strchr(text, '('), *close = strrchr(text, ')');

    *task = (struct task){0};
    if (!open || !close || strlen(close) < strlen(") S 1"))
        return false;
    snprintf(task->name, sizeof(task->name), "%.*s", (int)(close - open - 1), open + 1);
    task->state = close[2];
    task->parent = (pid_t)strtol(close + strlen(") S"), NULL, 10);
    return true;
}

pid_t task_newest(void)
{
    char text[128];
    const char *last =
        read_small_file("/proc/loadavg", text, sizeof(text)) ? strrchr(text, ' ') : NULL;

    return last ? (pid_t)strtol(last, NULL, 10) : 0;
}
