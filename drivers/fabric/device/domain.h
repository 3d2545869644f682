/* Fabrics and domains. Without hints of its own, each is opened as upcoming.h says. */
#ifndef RDMASPEC_FABRIC_DEVICE_DOMAIN_H
#define RDMASPEC_FABRIC_DEVICE_DOMAIN_H

#include "drivers/fabric/common/session.h"
#include "drivers/fabric/device/info.h"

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
    struct hints hints; /* for its endpoints to inherit: its own, or else its first endpoint's */
    struct mapped_key *mapped_keys;
    bool has_hints;
};

DECLARE_SIGNATURE(fi_fabric);
DECLARE_SIGNATURE(fi_domain);

extern const struct object_type fabric_type;
extern const struct object_type domain_type;
extern const struct module domain_module;

/*
 * The domain for the endpoint that this call creates, and in `info` what the provider offers for
 * the call's hints, which the caller frees. NULL on failure.
 */
struct domain *domain_for_endpoint(struct call *call, struct fi_info **info);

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
