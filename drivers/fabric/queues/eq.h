/* Event queues. */
#ifndef RDMASPEC_FABRIC_QUEUES_EQ_H
#define RDMASPEC_FABRIC_QUEUES_EQ_H

#include "drivers/fabric/device/domain.h"
#include "drivers/fabric/queues/eq_entry.h"

struct event {
    uint32_t type;
    int error; /* not 0 for an error entry */
    struct fid *fid;
    struct fi_info *request; /* of FI_CONNREQ; whoever takes the event frees it */
    uint64_t context;
    uint64_t data;
    size_t param_length;
    unsigned char param[EVENT_DATA_LIMIT];
    struct event *next;
};

struct eq {
    struct handle handle;
    struct fid_eq *eq;
    struct fabric *fabric;
    struct fi_eq_attr attr;
    bool polled;
    struct event *set_aside; /* read while waiting for another object's event; oldest first */
};

enum arrival {
    ARRIVED,
    NOTHING,
    FAILED,
};

extern const struct object_type eq_type;
extern const struct module eq_module;

/* An endpoint now needs this queue to be read. */
void eq_start_progress(struct eq *eq);

/* A negative timeout makes a call that does not block. */
enum arrival eq_read_event(struct call *call, const struct eq *eq, uint64_t flags, int timeout,
                           struct event *event);
/* `fid` NULL takes the oldest. */
bool eq_take_set_aside(struct eq *eq, const struct fid *fid, bool peek, struct event *event);

/* Waits for the next event about `fid`, which must be of that type. Others are kept for eq_read. */
bool eq_await(struct call *call, struct eq *eq, const struct fid *fid, uint32_t type,
              struct event *event);

#endif
