/* A port's network interface and IP address. */
#ifndef RDMASPEC_VERBS_DEVICE_NETDEV_H
#define RDMASPEC_VERBS_DEVICE_NETDEV_H

#include "drivers/verbs/device/session.h"

#include <net/if.h>
#include <netinet/in.h>

/* Each is empty if there is none. */
struct netdev {
    char name[IF_NAMESIZE];
};
struct ip_address {
    char text[INET6_ADDRSTRLEN + IF_NAMESIZE];
};

struct netdev port_netdev(const struct ibv_device *device, uint8_t port_num,
                          const struct ibv_gid_entry *gid);
/* `address` is a struct sockaddr. */
struct ip_address ip_address_text(const void *address, socklen_t length);
/* The address by which rdma_cm reaches the session's port, if this host has it. */
struct ip_address port_ip_address(const struct verbs_session *session);

#endif
