/* The library's objects. Each begins with the struct that the caller holds, except the context. */
#ifndef RDMASPEC_T_EFA_LIBRARY_OBJECTS_H
#define RDMASPEC_T_EFA_LIBRARY_OBJECTS_H

#include "t/devices/efa/efadv.h"
#include "t/devices/efa/interface.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>

/* Only what is marked so takes the place of a function of libibverbs, libefa or libc. */
#define EXPORTED __attribute__((visibility("default")))

#define OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

struct context {
    struct qp *qps[MAX_QP]; /* an entry changes only under the locks of both its queues */
    uint32_t device;
    enum model model;
    struct verbs_context verbs;
};

struct ah {
    struct ibv_ah verbs;
    uint32_t device;
};

struct channel {
    struct ibv_comp_channel verbs;
    int device_end;
    struct cq *cqs; /* under the context's mutex */
};

struct cq {
    union {
        struct ibv_cq verbs;
        struct ibv_cq_ex extended;
    };
    struct efadv_cq efadv;
    struct cq_memory *memory;
    pthread_mutex_t poll_lock;
    struct cq_entry current;
    uint32_t events_taken;
    struct cq *next; /* on its channel */
};

/* A request takes up its place until its completion has been polled. */
struct work_queue {
    pthread_mutex_t lock;
    atomic_uint outstanding;
};

struct qp {
    struct ibv_qp_ex extended;
    void *newer_functions[8]; /* for a caller that was built with later headers */
    struct qp_memory *memory;
    struct work_queue send_queue, recv_queue;
    struct ibv_qp_attr attr;
    uint64_t operations; /* of the extended interface; 0 if it has none */
    uint32_t life;
    bool signals_all;

    /* Requests between ibv_wr_start and ibv_wr_complete. */
    uint32_t staged;
    int staging_error;
};

static inline struct context *context_of(struct ibv_context *verbs)
{
    return OWNER(verbs, struct context, verbs.context);
}

static inline void *fail_with(int error)
{
    errno = error;
    return NULL;
}

static inline uint32_t power_of_two_from(uint32_t least)
{
    uint32_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

#endif
