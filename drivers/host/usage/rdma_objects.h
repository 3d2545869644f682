/* The kernel's own count of a process's RDMA objects, as `rdma resource` shows them. */
#ifndef RDMASPEC_HOST_USAGE_RDMA_OBJECTS_H
#define RDMASPEC_HOST_USAGE_RDMA_OBJECTS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * Contexts, protection domains, regions, completion queues, queue pairs, shared receive queues and
 * connection ids, on all devices. False if the kernel has devices but would not say.
 */
bool count_rdma_objects(pid_t pid, uint64_t *count);

#endif
