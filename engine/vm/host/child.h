/* Programs that the guest runner starts on the host. */
#ifndef RDMASPEC_VM_HOST_CHILD_H
#define RDMASPEC_VM_HOST_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct child {
    char *const *argv;
    int output;
    int errors;
    /* Descriptors that it inherits under the same numbers. */
    const int *kept;
    size_t kept_count;
    /* It gets this signal when the thread that started it ends, however that happens. */
    int orphan_signal;
    /* Out of reach of the terminal's Ctrl-C. */
    bool own_group;
};

/* LD_PRELOAD is meant for the peers, and is left out of its environment. -1 on failure. */
pid_t child_start(const struct child *child);

#endif
