/* The `mr` resource: a region with memory of its own. */
#ifndef RDMASPEC_FABRIC_MEMORY_MR_H
#define RDMASPEC_FABRIC_MEMORY_MR_H

#include "drivers/fabric/memory/region.h"
#include "drivers/fabric/queues/cntr.h"

struct mr {
    struct handle handle;
    struct region region;
    struct registration registration;
    struct domain *domain;
    struct handle *endpoint; /* under FI_MR_ENDPOINT; NULL until there is one */
    struct cntr *cntr;
    uint64_t owner;
};

extern const struct module mr_module;

/* Under FI_MR_ENDPOINT, binds the regions that were made before any endpoint to this one. */
bool mr_adopt_waiting(struct call *call, const struct domain *domain, struct handle *endpoint);

/* Reads another peer's region's fields. */
struct region_key mr_key_from_fields(const struct record *fields);

#endif
