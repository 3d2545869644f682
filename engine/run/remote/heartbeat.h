/* Renews a distant supervisor's lease from a process of its own, which Ctrl-Z does not stop. */
#ifndef RDMASPEC_RUN_REMOTE_HEARTBEAT_H
#define RDMASPEC_RUN_REMOTE_HEARTBEAT_H

#include <stdint.h>
#include <sys/types.h>

struct heartbeat;

/* `fd` is a pipe that does not block. NULL if it cannot start; there is then no lease to end. */
struct heartbeat *heartbeat_start(int fd, int64_t lease);

/* write(2), for all other writes to the pipe, which end in a newline: no renewal splits a line. */
ssize_t heartbeat_write(struct heartbeat *heartbeat, const char *bytes, size_t length);

/* It may be NULL. */
void heartbeat_stop(struct heartbeat *heartbeat);

#endif
