/* The way to the device. */
#ifndef RDMASPEC_T_EFA_LIBRARY_LINK_H
#define RDMASPEC_T_EFA_LIBRARY_LINK_H

#include "t/devices/efa/library/objects.h"

/* Which of the stand-in's hosts this process is on, or -1 if it runs under none. */
int link_host(void);
/* The path of that host's /sys, which the caller frees; NULL if there is none. */
char *link_sysfs(void);

/* Gives a socket, or -1. */
int link_open(void);
struct reply link_ask(struct ibv_context *context, struct command command);
/* The same for a new queue. Unless it fails, `memory` is `size` bytes that the device shares. */
struct reply link_ask_with_memory(struct ibv_context *context, struct command command, size_t size,
                                  int other_fd, void **memory);
int link_destroy(struct ibv_context *context, uint32_t handle);
void link_ring_doorbell(const struct ibv_qp *qp);

union ibv_gid gid_of_device(uint32_t device);

/* efadv(7): a caller's struct may be longer than ours, if the rest is zero. */
bool is_zero_beyond(const void *attr, size_t known, size_t length);

#endif
