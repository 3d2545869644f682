/*
 * A worker's scratch folder. The supervisor makes it and removes it, so nothing in it outlives the
 * worker. It also holds the `undo` commands that are due, for the supervisor to run after a crash.
 */
#ifndef RDMASPEC_AGENT_SCRATCH_H
#define RDMASPEC_AGENT_SCRATCH_H

#include <stdbool.h>

/* Functions that fail set errno. The caller frees each path. */

/* The supervisor's side. */
char *scratch_create(void);
/* Runs the commands that are still due, newest first, with their output going to a descriptor. */
void scratch_run_undos(const char *scratch, int output_fd);

/* The worker's side. */
void scratch_use(const char *scratch);
char *scratch_new_folder(void);
/* Gives the path of the command's file, which the caller unlinks once it has run the command. */
char *scratch_note_undo(const char *const *argv, const char *const *env);

/* Follows no symbolic link, and enters no other file system. */
bool remove_tree(const char *path);

#endif
