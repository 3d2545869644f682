/* An event queue's entries, and the signatures of the calls that read and write them. */
#ifndef RDMASPEC_FABRIC_QUEUES_EQ_ENTRY_H
#define RDMASPEC_FABRIC_QUEUES_EQ_ENTRY_H

#include "drivers/fabric/common/rows.h"

#include <rdma/fi_eq.h>

enum {
    EVENT_DATA_LIMIT = 1024
};

/* What a read fills in. The type lies beside the entry, so that a trace can tell its form. */
struct raw_event {
    union {
        struct fi_eq_entry plain;
        unsigned char cm[sizeof(struct fi_eq_cm_entry) + EVENT_DATA_LIMIT];
    } entry;
    uint32_t type;
};

static inline bool is_connection_event(uint32_t type)
{
    return type == FI_CONNREQ || type == FI_CONNECTED || type == FI_SHUTDOWN;
}

extern const struct constant_set event_types;
extern const struct constant_set eq_read_flags;

/* The `buf` of both is the entry of a struct raw_event. */
DECLARE_SIGNATURE(fi_eq_read);
DECLARE_SIGNATURE(fi_eq_sread);
DECLARE_SIGNATURE(fi_eq_readerr);
DECLARE_SIGNATURE(fi_eq_write);
/* Of an fi_eq_read that only drives progress, and whose entry nobody takes. */
extern const struct signature eq_progress_signature;

#endif
