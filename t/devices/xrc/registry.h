/* What a device would know across processes: every handle of a domain, SRQ or receiving half. */
#ifndef RDMASPEC_DEVICES_XRC_REGISTRY_H
#define RDMASPEC_DEVICES_XRC_REGISTRY_H

#include "t/devices/xrc/xrc.h"

#include <semaphore.h>
#include <sys/types.h>

enum entry_kind {
    ENTRY_FREE,
    ENTRY_DOMAIN,
    ENTRY_SRQ,
    ENTRY_RECEIVER,
};

/* A sender's request to the SRQ's process, for a queue pair that answers as a receiving half. */
struct mailbox {
    sem_t asked;
    sem_t answered;
    uint32_t receiver;
    struct ibv_qp_attr attr;
    uint32_t responder; /* the answer: that queue pair's number, or 0 */
};

/* Handles of one object have the same number. */
struct entry {
    enum entry_kind kind;
    pid_t owner;
    uint32_t number;
    uint32_t domain;
    union {
        struct {
            uint64_t guid;
            dev_t device;
            ino_t inode;
        } file;
        struct mailbox mailbox;
        struct {
            struct ibv_qp_attr attr;
            uint32_t changes;
        } receiver;
    };
};

/* All the others need the lock. */
void registry_lock(void);
void registry_unlock(void);

/* A zeroed entry with a new number, which is no number of Soft-RoCE's. NULL if there is no room. */
struct entry *registry_add(enum entry_kind kind);
/* The next one after `previous`, or the first. Those of dead processes do not count. */
struct entry *registry_next(enum entry_kind kind, struct entry *previous);
struct entry *registry_find(enum entry_kind kind, uint32_t number);

/* Takes the lock itself. */
void registry_remove(struct entry *entry);

#endif
