/* What libibverbs does not tell about a device: asked of sysfs, netlink and the loader. */
#ifndef RDMASPEC_VERBS_MACHINE_H
#define RDMASPEC_VERBS_MACHINE_H

#include "drivers/verbs/session.h"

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
/* The address by which rdma_cm reaches the session's port. */
struct ip_address port_ip_address(const struct verbs_session *session);

/* The kernel driver's short name, such as `rxe` or `mlx5`. */
const char *device_driver(struct ibv_device *device);
/* The rdma-core release, such as 44.0. */
const char *library_version(void);

bool read_port_counter(struct call *call, const char *name, uint64_t *value);

#endif
