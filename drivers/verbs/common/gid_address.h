/* The IP address that a RoCE GID stands for, and whether this host has it. */
#ifndef RDMASPEC_VERBS_COMMON_GID_ADDRESS_H
#define RDMASPEC_VERBS_COMMON_GID_ADDRESS_H

#include "drivers/verbs/common/verbs.h"

#include <netinet/in.h>

union socket_address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
};

enum address_state {
    ADDRESS_PRESENT,
    ADDRESS_OUT_OF_SIGHT, /* its interface is in another network namespace */
    ADDRESS_INTERFACE_DOWN,
    ADDRESS_IPV6_OFF,
    ADDRESS_ABSENT,
};

union socket_address address_in_gid(const struct ibv_gid_entry *gid);
enum address_state gid_address_state(const struct ibv_gid_entry *gid);

#endif
