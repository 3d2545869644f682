/* Reaching a process's memory through its keys. */
#ifndef RDMASPEC_T_EFA_DEVICE_DMA_H
#define RDMASPEC_T_EFA_DEVICE_DMA_H

#include "t/devices/efa/device/objects.h"

#include <sys/uio.h>

/* Segments whose keys have been checked. */
struct span {
    pid_t pid;
    size_t length;
    size_t count;
    struct iovec pieces[MAX_RECV_SGE];
};

enum dma_result {
    DMA_DONE,
    DMA_SOURCE_GONE, /* unmapped since it was registered */
    DMA_TARGET_GONE,
    DMA_PROCESS_ENDED, /* at either end: a process loses its memory before its descriptors */
};

/* False unless each segment that has bytes is wholly in a region of `pd` that grants `access`. */
bool span_resolve(struct span *span, const struct pd *pd, const struct ibv_sge *segments,
                  size_t count, uint32_t access);
/* Of the device's own memory. */
struct span span_of_bytes(void *bytes, size_t length);
/* Copies all of `source` to `offset` in `target`, in no particular order. */
enum dma_result dma_copy(const struct span *target, size_t offset, const struct span *source);

#endif
