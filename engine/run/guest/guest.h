/*
 * A QEMU guest with Soft-RoCE devices, for --vm. Only the agents run in it. The engine stays
 * outside, so whatever the guest's kernel does, the deadlines hold and the TAP is completed.
 * Any thread may call these. Each gives text that the caller frees.
 */
#ifndef RDMASPEC_RUN_GUEST_H
#define RDMASPEC_RUN_GUEST_H

#include <stdbool.h>

struct guest;

/*
 * `kernel` is a Debian series or the path of a build; "" is the default. Prepares what is needed
 * to boot, with room for `agents` connections at once. NULL on failure, with the reason.
 */
struct guest *guest_open(const char *kernel, unsigned int agents, char **problem);

/*
 * A socket to a new supervisor, which greets as usual and ends when the socket is closed. Boots
 * the guest first if it is not running. Gives up when `cancel_fd` is readable. -1 on failure.
 */
int guest_connect(struct guest *guest, int cancel_fd, char **problem);

/*
 * For when a supervisor has vanished or does not answer. If the guest has panicked or hangs, ends
 * it, so that the next connection boots it anew, and says so, quoting the console. Else NULL.
 */
char *guest_autopsy(struct guest *guest);

void guest_close(struct guest *guest);

#endif
