/* What /proc says of a process or a thread. */
#ifndef RDMASPEC_AGENT_SYSTEM_TASK_H
#define RDMASPEC_AGENT_SYSTEM_TASK_H

#include <stdbool.h>
#include <sys/types.h>

struct task {
    char name[64];
    char state; /* as ps shows it */
    pid_t parent;
};

/* False if there is none with that id. */
bool task_read(pid_t id, struct task *task);

/* The id that was given out last, or 0. */
pid_t task_newest(void);

/* Reads the start of a small file, as text. False, with none, if it cannot. */
bool read_small_file(const char *path, char *text, size_t size);

#endif
