/* What the device holds for the contexts that are open on it. */
#ifndef RDMASPEC_T_EFA_DEVICE_OBJECTS_H
#define RDMASPEC_T_EFA_DEVICE_OBJECTS_H

#include "t/devices/efa/interface.h"

#include <sys/types.h>
#include <uthash.h>

struct client {
    pid_t pid;
    uint32_t device;
};

enum kind {
    KIND_PD,
    KIND_MR,
    KIND_CQ,
    KIND_QP,
};

/* The first member of each of the structs below. */
struct object {
    uint32_t handle;
    enum kind kind;
    const struct client *owner;
    unsigned int users;
    UT_hash_handle hh;
};

struct pd {
    struct object object;
    unsigned int address_handles[DEVICES];
};

struct mr {
    struct object object;
    struct pd *pd;
    uint64_t address, iova, length;
    uint32_t access;
};

struct cq {
    struct object object;
    struct cq_memory *memory;
    uint32_t depth;
    int channel; /* -1 for none */
};

struct qp {
    struct object object;
    struct qp_memory *memory;
    struct pd *pd;
    struct cq *send_cq, *recv_cq;
    enum ibv_qp_state state;
    uint32_t number, life, qkey, recv_depth;
    uint8_t rnr_retry;
    bool is_reliable, takes_unsolicited;
};

/* NULL unless it is that client's, and of that kind. */
void *object_find(const struct client *owner, enum kind kind, uint32_t handle);
/* A new one of `size` zeroed bytes. */
void *object_new(const struct client *owner, enum kind kind, size_t size);
void object_free(struct object *object);
/* The client's newest, which nothing else uses; NULL if it has none. */
struct object *object_newest(const struct client *owner);

/* Where the queue pair of that number is, or would be. NULL if there can be none. */
struct qp **qp_slot(uint32_t device, uint32_t number);

/* Like calloc, but never NULL. */
void *allocate(size_t size);

#endif
