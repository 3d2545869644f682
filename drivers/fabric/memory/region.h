/* Registered memory, under whatever mr_mode the domain needs. */
#ifndef RDMASPEC_FABRIC_MEMORY_REGION_H
#define RDMASPEC_FABRIC_MEMORY_REGION_H

#include "drivers/fabric/device/domain.h"
#include "drivers/fabric/memory/signatures.h"
#include "drivers/sdk/memory.h"

enum {
    RAW_KEY_LIMIT = 64
};

/* What a peer needs to reach a region. It holds no pointers, so it can travel as bytes. */
struct region_key {
    uint64_t base; /* the remote address of the first byte */
    uint64_t key;
    uint64_t raw_size; /* not 0 under FI_MR_RAW */
    uint8_t raw[RAW_KEY_LIMIT];
};

struct region {
    const char *name; /* for the trace; set before it is registered */
    struct fid_mr *mr;
    void *desc; /* pass it with every local buffer */
    struct region_key remote;
};

/* Registers all of the memory, ready for use with that endpoint. */
bool region_open(struct call *call, struct region *region, const struct domain *domain,
                 struct fid *endpoint, const struct memory *memory, uint64_t access);
/* Does nothing if it is not open. */
bool region_close(struct call *call, struct region *region);

/* The key to post with. Under FI_MR_RAW it is mapped until the domain closes. */
bool region_reach(struct call *call, struct domain *domain, const struct region_key *remote,
                  uint64_t *key);

/* The steps of region_open, for a caller that needs more say. */

enum mr_function {
    MR_REG,
    MR_REGV,
    MR_REGATTR,
};

/* It points into itself, so it must not be copied. */
struct registration {
    struct iovec whole;
    struct fi_mr_attr attr;
    uint64_t flags;
    enum mr_function function;
};

void registration_init(struct call *call, struct registration *registration,
                       const struct memory *memory, uint64_t access);
bool region_register(struct call *call, struct region *region, const struct domain *domain,
                     const struct registration *registration);
/* Binds and enables it where mr_mode says so, and reads its key. `counted`: it has a counter. */
bool region_activate(struct call *call, struct region *region, const struct domain *domain,
                     struct fid *endpoint, bool counted);

/* Withdraws its name from the trace, once the region is closed. */
void region_forget_descriptor(const struct region *region);

#endif
