/* libibverbs, and the parts of the SDK that every file of this driver uses. */
#ifndef RDMASPEC_VERBS_COMMON_VERBS_H
#define RDMASPEC_VERBS_COMMON_VERBS_H

#include "drivers/sdk/call.h"
#include "drivers/sdk/object.h"

#include <infiniband/verbs.h>

/* Atomic writes came with rdma-core 44. An older library refuses these numbers. */
#ifdef VERBS_BEFORE_44
#define IBV_WR_ATOMIC_WRITE 15
#define IBV_WC_ATOMIC_WRITE 9
#define IBV_QP_EX_WITH_ATOMIC_WRITE (1 << 12)
#endif

/* Fills what the library is about to write, so that a field it leaves out cannot pass for 0. */
#define POISON_BYTE 0xa5
#define POISON(output) memset(&(output), POISON_BYTE, sizeof(output))

/* Runs a library call with errno cleared, so that an older error is never taken for its own. */
#define CLEAN(library_call) (errno = 0, (library_call))

/* The positive errno behind a failed call, whether it returned that, its negative or -1. */
int verbs_error(int returned);

/* Traces a call that returns an int, and reports its error unless it returned 0. */
bool verbs_returned(struct call *call, int returned, const char *function, const char *format, ...)
    PRINTF_LIKE(4);
/* The same for a call that gives a new object, or NULL and errno. */
bool verbs_created(struct call *call, const void *made, const char *function, const char *format,
                   ...) PRINTF_LIKE(4);

#endif
