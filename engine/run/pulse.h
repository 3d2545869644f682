/* Renews a distant supervisor's lease, whatever else the engine is doing. */
#ifndef RDMASPEC_RUN_PULSE_H
#define RDMASPEC_RUN_PULSE_H

#include <stdint.h>
#include <sys/types.h>

struct pulse;

/* `fd` is a pipe that does not block. */
struct pulse *pulse_start(int fd, int64_t lease);

/* write(2), for all other writes to the pipe: a renewal never splits a line. */
ssize_t pulse_write(struct pulse *pulse, const char *bytes, size_t length);

/* It may be NULL. */
void pulse_stop(struct pulse *pulse);

#endif
