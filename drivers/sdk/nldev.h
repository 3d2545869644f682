/* Asking the kernel about RDMA devices and their resources over netlink, as `rdma` does. */
#ifndef RDMASPEC_SDK_NLDEV_H
#define RDMASPEC_SDK_NLDEV_H

#include <rdma/rdma_netlink.h>
#include <stdbool.h>
#include <stdint.h>

struct nldev_query {
    enum rdma_nldev_command command;
    bool dump;
    uint32_t device;          /* its index */
    const char *chardev_type; /* for RDMA_NLDEV_CMD_GET_CHARDEV */
    const uint16_t *path;     /* the nests that lead to a 32-bit attribute, that one, and then 0 */
};

/* Gives `found` each value of the attribute in the kernel's answers. Returns 0 or an errno. */
int nldev_search(const struct nldev_query *query, void (*found)(uint32_t value, void *data),
                 void *data);

#endif
