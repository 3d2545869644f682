/* Ending every descendant, also those that left their parent or their session. */
#ifndef RDMASPEC_AGENT_CHILDREN_H
#define RDMASPEC_AGENT_CHILDREN_H

#include <stdbool.h>
#include <sys/types.h>

/* From now on, orphaned descendants become this process's children. */
void children_adopt_orphans(void);

/*
 * Collects a child that has ended, or any such child for -1, and removes its shared memory files.
 * Gives its pid; 0 if it still runs; -1 if there is no such child.
 */
pid_t children_reap(pid_t pid, int *status);

/*
 * libfabric's shm provider names its files PID:..., and only a clean exit removes them. With
 * `only_ours`, another user's stay.
 */
void children_remove_shared_memory(pid_t pid, bool only_ours);

/* SIGTERM, then SIGKILL; or that at once. False if some process survived even that. */
bool children_end_all(bool at_once);

#endif
