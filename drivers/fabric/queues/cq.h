/* Completion queues. */
#ifndef RDMASPEC_FABRIC_QUEUES_CQ_H
#define RDMASPEC_FABRIC_QUEUES_CQ_H

#include "drivers/fabric/device/domain.h"

struct cq {
    struct handle handle;
    struct fid_cq *cq;
    struct domain *domain;
    struct fi_cq_attr attr; /* as asked for */
    enum fi_cq_format format;
    size_t entry_size; /* each format is the start of struct fi_cq_tagged_entry */
    bool format_given;
    bool polled;
};

extern const struct object_type cq_type;
extern const struct module cq_module;

/* An enabled endpoint now needs this queue to be read. */
void cq_start_progress(struct cq *cq);

#endif
