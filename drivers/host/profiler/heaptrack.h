/*
 * heaptrack's parts, driven one by one. Its own script leaves a pipe in /tmp and the process
 * hooked when it is killed, cannot be told to detach, and refuses to run under Yama.
 */
#ifndef RDMASPEC_HOST_PROFILER_HEAPTRACK_H
#define RDMASPEC_HOST_PROFILER_HEAPTRACK_H

#include "drivers/sdk/call.h"

#include <sys/types.h>

/* The paths last until the step ends. */
struct heaptrack {
    const char *inject_library;
    const char *interpreter;
    const char *printer;
};

/* Looks beside the `heaptrack` on the PATH. ENOENT if it is not installed. */
bool heaptrack_find(struct call *call, struct heaptrack *heaptrack);

/* Has the process record its allocations in a file, whose path must be real and absolute. */
bool heaptrack_attach(struct call *call, pid_t pid, const char *raw_path);
bool heaptrack_detach(struct call *call, pid_t pid, const char *raw_path);

/* Has the supervisor stop the recording should this worker die; as scratch_note_undo. */
char *heaptrack_note_stop(struct call *call, pid_t pid);

/* Resolves the recording's symbols, into a file that heaptrack's viewers open. */
bool heaptrack_interpret(struct call *call, const char *raw_path, const char *data_path);

#endif
