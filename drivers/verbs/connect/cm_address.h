/* Socket addresses for rdma_cm. */
#ifndef RDMASPEC_VERBS_CONNECT_CM_ADDRESS_H
#define RDMASPEC_VERBS_CONNECT_CM_ADDRESS_H

#include "drivers/verbs/common/verbs.h"

#include <sys/socket.h>

/* A numeric IPv4 or IPv6 address. */
bool cm_address(struct call *call, const char *text, uint16_t port,
                struct sockaddr_storage *address);
/* That of the session's port. A port with none is unsupported. */
bool cm_own_address(struct call *call, uint16_t port, struct sockaddr_storage *address);

#endif
