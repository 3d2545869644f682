/* Renews a distant supervisor's lease, whatever else the engine is doing. */
#ifndef RDMASPEC_RUN_REMOTE_HEARTBEAT_H
#define RDMASPEC_RUN_REMOTE_HEARTBEAT_H

#include <stdint.h>
#include <sys/types.h>

struct heartbeat;

/* `fd` is a pipe that does not block. */
struct heartbeat *heartbeat_start(int fd, int64_t lease);

/* write(2), for all other writes to the pipe: a renewal never splits a line. */
ssize_t heartbeat_write(struct heartbeat *heartbeat, const char *bytes, size_t length);

/* It may be NULL. */
void heartbeat_stop(struct heartbeat *heartbeat);

#endif
