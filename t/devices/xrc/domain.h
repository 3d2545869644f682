/* XRC domains: ibv_open_xrcd(3), with the kernel's error numbers. */
#ifndef RDMASPEC_DEVICES_XRC_DOMAIN_H
#define RDMASPEC_DEVICES_XRC_DOMAIN_H

#include "t/devices/xrc/registry.h"

struct domain {
    struct ibv_xrcd xrcd;
    struct entry *entry;
    unsigned int members;
};

static inline struct domain *domain_of(struct ibv_xrcd *xrcd)
{
    return (struct domain *)xrcd;
}

struct ibv_xrcd *domain_open(struct ibv_context *context, struct ibv_xrcd_init_attr *attr);
int domain_close(struct ibv_xrcd *xrcd);

#endif
