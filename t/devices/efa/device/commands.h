/* The device's control path: the kernel's part, on hardware. */
#ifndef RDMASPEC_T_EFA_DEVICE_COMMANDS_H
#define RDMASPEC_T_EFA_DEVICE_COMMANDS_H

#include "t/devices/efa/device/objects.h"

/* The descriptors that came with the command, or -1, stay the caller's. */
struct reply command_run(struct client *client, const struct command *command,
                         const int fds[COMMAND_FDS]);
/* Destroys all that it left. */
void client_leave(const struct client *client);

#endif
