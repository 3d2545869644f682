/* Completion counters. */
#ifndef RDMASPEC_FABRIC_QUEUES_CNTR_H
#define RDMASPEC_FABRIC_QUEUES_CNTR_H

#include "drivers/fabric/device/domain.h"

struct cntr {
    struct handle handle;
    struct fid_cntr *cntr;
    struct domain *domain;
    struct fi_cntr_attr attr;
};

extern const struct object_type cntr_type;
extern const struct module cntr_module;

#endif
