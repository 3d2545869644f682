/* The formats of a completion queue's entries, and the signatures of the calls that read them. */
#ifndef RDMASPEC_FABRIC_QUEUES_CQ_ENTRY_H
#define RDMASPEC_FABRIC_QUEUES_CQ_ENTRY_H

#include "drivers/fabric/common/rows.h"

#include <rdma/fi_eq.h>

enum {
    CQ_ERROR_DATA_LIMIT = 256
};

struct entry_format {
    size_t size; /* each format is the start of struct fi_cq_tagged_entry */
    struct signature read;
    struct signature readfrom;
    struct signature sread;
    struct signature sreadfrom;
};

const struct entry_format *entry_format_of(enum fi_cq_format format);

DECLARE_SIGNATURE(fi_cq_readerr);

#endif
