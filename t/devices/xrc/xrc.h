/*
 * A stand-in for a device with XRC, to be preloaded in the guest. Soft-RoCE carries the data and
 * checks the keys: a sending half is an RC queue pair, which is connected to an RC queue pair on
 * whichever SRQ its request names. A receiving half is only an entry in the registry.
 *
 * Its callers must keep to one thread.
 */
#ifndef RDMASPEC_DEVICES_XRC_H
#define RDMASPEC_DEVICES_XRC_H

#include <dlfcn.h>
#include <infiniband/verbs.h>
#include <stdbool.h>
#include <stddef.h>

/* The library's own function. It keeps an older ABI under the same names, so the version counts. */
#define REAL(function) ((__typeof__(&(function)))dlvsym(RTLD_NEXT, #function, "IBVERBS_1.1"))
#define EXPORTED __attribute__((visibility("default")))

/* Soft-RoCE's functions, as they were before the stand-in took their places. */
extern struct verbs_context provider;

/* Says on standard error what the caller did wrong, sets errno, and gives `error`. */
int refuse(int error, const char *rule);

/* Zeroed. It ends the process if there is no memory. */
void *allocate(size_t size);

/* Whether RDMASPEC_XRC_DEFECTS lists this fault. */
bool defect(const char *name);

static inline bool has_all(uint64_t mask, uint64_t bits)
{
    return (mask & bits) == bits;
}

#endif
