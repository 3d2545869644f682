/*
 * Fabrics and domains. Which domain to open depends on the endpoint's hints, but a spec may make a
 * region or a queue first. So a domain without hints of its own is provisional: the first endpoint
 * reopens it, and all that is in it, from its own fi_info.
 */
#ifndef RDMASPEC_FABRIC_DOMAIN_H
#define RDMASPEC_FABRIC_DOMAIN_H

#include "drivers/fabric/info.h"
#include "drivers/fabric/session.h"

#include <rdma/fi_domain.h>

struct fabric {
    struct handle handle;
    struct fid_fabric *fabric;
    struct fi_info *info;
};

struct domain {
    struct handle handle;
    struct fid_domain *domain;
    struct fabric *fabric;
    struct fi_info *info;
    struct hints hints;
    bool settled; /* no longer provisional */
};

extern const struct object_type fabric_type;
extern const struct object_type domain_type;
extern const struct module domain_module;

/*
 * The domain for the endpoint that this call creates, and in `info` what the provider offers for
 * the call's hints, which the caller frees. NULL on failure.
 */
struct domain *domain_for_endpoint(struct call *call, struct fi_info **info);

static inline bool domain_needs(const struct domain *domain, int mr_mode)
{
    return (domain->info->domain_attr->mr_mode & mr_mode) != 0;
}

#endif
