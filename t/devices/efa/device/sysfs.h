/* The files that libfabric and rdmaspec read about a device. */
#ifndef RDMASPEC_T_EFA_DEVICE_SYSFS_H
#define RDMASPEC_T_EFA_DEVICE_SYSFS_H

#include <stdint.h>

enum counter {
    TX_BYTES,
    RX_BYTES,
    RX_DROPS,
    SEND_BYTES,
    RECV_BYTES,
    RDMA_READ_BYTES,
    RDMA_READ_RESP_BYTES,
    RDMA_WRITE_BYTES,
    RDMA_WRITE_RECV_BYTES,
    COUNTERS
};

/* Fills the folder, or exits. A counter's file holds it in binary; the library turns it to text. */
void sysfs_create(const char *folder);
void counter_add(uint32_t device, enum counter counter, uint64_t amount);

#endif
