/*
 * A worker's scratch folder. The supervisor makes it and removes it, so nothing in it outlives the
 * worker. It also holds the `undo` commands that are due, for the supervisor to run after a crash.
 */
#ifndef RDMASPEC_AGENT_SCRATCH_H
#define RDMASPEC_AGENT_SCRATCH_H

#include <stdbool.h>
#include <sys/types.h>

/* Holds the folder's path, and so marks the worker and all its descendants. */
#define SCRATCH_VARIABLE "RDMASPEC_SCRATCH"

/* Functions that fail set errno. The caller frees each path. */

/* The supervisor's side. */
char *scratch_create(void);
/* Where such folders are made, and whether a name there could be one's. */
const char *scratch_parent(void);
bool scratch_is_named_so(const char *name);
/* Visits the worker and each program that it has started, whether it still runs or not. */
void scratch_each_process(const char *scratch, void (*visit)(pid_t pid));
unsigned int scratch_count_undos(const char *scratch);
/* Runs the commands that are still due, newest first, with their output going to a descriptor. */
void scratch_run_undos(const char *scratch, int output_fd);

/* The worker's side. */
void scratch_use(const char *scratch);
char *scratch_new_folder(void);
void scratch_note_process(pid_t pid);
/* Gives the path of the command's file, which the caller unlinks once it has run the command. */
char *scratch_note_undo(const char *const *argv, const char *const *env);

/* Follows no symbolic link, and enters no other file system. */
bool remove_tree(const char *path);

#endif
