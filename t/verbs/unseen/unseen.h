/*
 * Preloaded, this turns Soft-RoCE into the device that RDMASPEC_UNSEEN names: one that no profile
 * knows, and that lacks or refuses things as a correct device may. It tests the suite, not a
 * device.
 */
#ifndef RDMASPEC_T_UNSEEN_H
#define RDMASPEC_T_UNSEEN_H

#include "t/mutants/verbs.h"

#include <errno.h>

enum lack {
    NO_RC = 1 << 0,
    NO_UC = 1 << 1,
    NO_UD = 1 << 2,
    NO_READS = 1 << 3,
    NO_ATOMICS = 1 << 4,
    NO_REMOTE_ACCESS = 1 << 5,
    NO_SRQ = 1 << 6,
    NO_WINDOWS = 1 << 7,
    NO_MULTICAST = 1 << 8,
    NO_RESIZE = 1 << 9,
    NO_INLINE = 1 << 10,
    NO_SQD = 1 << 11,
    NO_EXTENDED_QP = 1 << 12,
    NO_EXTENDED_CQ = 1 << 13,
    NO_CQ_EVENTS = 1 << 14,
    NO_IMMEDIATE = 1 << 15,
    NO_EMPTY_RECEIVE = 1 << 16,
    NO_SEND_FLAGS = 1 << 17, /* every request is signaled, and none is solicited or fenced */
    NO_POSTS_IN_ERR = 1 << 18,
    NO_IB_TRANSPORT = 1 << 19, /* so it takes only a datagram queue pair's attributes */
};

struct unseen {
    const char *name;
    unsigned int lacks;
    int refusal; /* the errno for what it lacks */
    /* Each 0 leaves Soft-RoCE's own. */
    int max_wr, max_cqe, max_sge, max_inline, max_rd_atom, max_mr_size, max_msg_sz;
    bool rounds_up; /* its queues hold twice what it says, and it cuts timers to fit */
};

HIDDEN const struct unseen *unseen(void);

static inline bool lacks(unsigned int any_of)
{
    return unseen()->lacks & any_of;
}

static inline bool exceeds(uint64_t value, int limit)
{
    return limit > 0 && value > (uint64_t)limit;
}

#define CLAMP(place, limit) ((place) = exceeds(place, limit) ? (__typeof__(place))(limit) : (place))

static inline void *refuse(int error)
{
    errno = error;
    return NULL;
}

/* These calls are inline, through the context's tables, so they are replaced there. */
HIDDEN void hook_objects(struct verbs_context *context);
HIDDEN void hook_posts(struct ibv_context *context);

#endif
