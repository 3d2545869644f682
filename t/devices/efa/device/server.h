/* The device's one loop: commands from the open contexts, and the requests that are due. */
#ifndef RDMASPEC_T_EFA_DEVICE_SERVER_H
#define RDMASPEC_T_EFA_DEVICE_SERVER_H

#include "t/devices/efa/interface.h"

/* Listens in the folder, or exits. */
void server_open(const char *folder, enum model model);
/* Returns when the descriptor can be read. */
void server_run(int until);

#endif
