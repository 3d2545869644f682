/*
 * Many streams over the one channel between the engine and the guest. Both ends run this loop.
 * Each stream is a socket at either end, and the end of its input travels like its data.
 */
#ifndef RDMASPEC_VM_CHANNEL_MUX_H
#define RDMASPEC_VM_CHANNEL_MUX_H

#include <stdbool.h>

/* Is lent the socket of a stream that the other end has opened. */
typedef void mux_accept(int stream);

/*
 * Carries streams until the channel ends, then closes them. A socket that comes over `arrivals`
 * (see send_descriptor) opens a stream. Once `arrivals` has ended, the loop ends with the last
 * stream. One end has `arrivals` and the other `accept`; the rest is -1 or NULL.
 */
void mux_run(int channel, int arrivals, mux_accept *accept);

/* Sends text, and with it a copy of the descriptor. */
bool send_descriptor(int socket, const char *text, int fd);

#endif
