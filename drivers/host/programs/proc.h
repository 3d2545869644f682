/* What /proc says about a process. */
#ifndef RDMASPEC_HOST_PROGRAMS_PROC_H
#define RDMASPEC_HOST_PROGRAMS_PROC_H

#include "engine/base/buffer.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Appends a whole file. On failure, errno says why. */
bool read_whole_file(const char *path, struct buffer *text);
bool proc_read(pid_t pid, const char *name, struct buffer *text);

/* A zombie does not count. */
bool proc_is_alive(pid_t pid);

/* Whether one of its descriptors leads to `target`: a real path, or such as socket:[123]. */
bool proc_has_open(pid_t pid, const char *target);

/* A TCP port on which it listens, or 0. */
unsigned int proc_listening_port(pid_t pid);

#endif
