/* Address vectors. */
#ifndef RDMASPEC_FABRIC_ENDPOINT_AV_H
#define RDMASPEC_FABRIC_ENDPOINT_AV_H

#include "drivers/fabric/device/domain.h"
#include "drivers/fabric/endpoint/address.h"

struct av {
    struct handle handle;
    struct fid_av *av;
    struct domain *domain;
    struct fi_av_attr attr; /* as asked for */
    enum fi_av_type type;
    struct av_entry *added; /* by av_add */
};

extern const struct object_type av_type;
extern const struct module av_module;

/* Inserts a name unless an earlier call has, since a duplicate is undefined. */
bool av_add(struct call *call, struct av *av, const struct address *name, fi_addr_t *address);

#endif
