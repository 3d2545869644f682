/*
 * Fabrics and domains. Which domain to open depends on the endpoint's hints, but a spec may make a
 * region or a queue first. So a domain without hints of its own is provisional: the first endpoint
 * reopens it, and all that is in it, from its own fi_info.
 */
#ifndef RDMASPEC_FABRIC_DEVICE_DOMAIN_H
#define RDMASPEC_FABRIC_DEVICE_DOMAIN_H

#include "drivers/fabric/common/session.h"
#include "drivers/fabric/device/info.h"

#include <rdma/fi_domain.h>

struct fabric {
    struct handle handle;
    struct fid_fabric *fabric;
    struct fi_info *info;
    bool settled; /* no longer provisional */
};

struct domain {
    struct handle handle;
    struct fid_domain *domain;
    struct fabric *fabric;
    struct fi_info *info;
    struct hints hints;
    struct mapped_key *mapped_keys;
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

/* The same for what needs only a fabric. */
struct fabric *fabric_for_hints(struct call *call, const struct hints *hints,
                                struct fi_info **info);

/* Something in the domain now has state that reopening would lose. */
void domain_settle(struct domain *domain);

/* Maps a raw key until the domain closes. */
bool domain_map_key(struct call *call, struct domain *domain, uint64_t base, uint8_t *raw,
                    size_t size, uint64_t *key);

static inline bool domain_needs(const struct domain *domain, int mr_mode)
{
    const int needed = domain->info->domain_attr->mr_mode;
    const int implied = needed & MR_BASIC ? FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY : 0;
    return ((needed | implied) & mr_mode) != 0;
}

#endif
