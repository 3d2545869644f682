/* The device and port that a case runs on, and what every file of the verbs driver shares. */
#ifndef RDMASPEC_VERBS_SESSION_H
#define RDMASPEC_VERBS_SESSION_H

#include "drivers/sdk/call.h"
#include "drivers/sdk/object.h"

#include <infiniband/verbs.h>

/* Atomic writes came with rdma-core 44. An older library refuses these numbers. */
#ifdef VERBS_BEFORE_44
#define IBV_WR_ATOMIC_WRITE 15
#define IBV_WC_ATOMIC_WRITE 9
#define IBV_QP_EX_WITH_ATOMIC_WRITE (1 << 12)
#endif

/* call_session() points to this. Each case opens the device anew. */
struct verbs_session {
    struct ibv_context *context;
    struct ibv_device_attr_ex device;
    struct ibv_port_attr port;
    struct ibv_gid_entry gid;
    uint8_t port_num;
};

bool session_begin(struct call *call);
bool session_end(struct call *call);

/* Opens a device, or reports why not. */
struct ibv_context *open_device(struct call *call, struct ibv_device *device);

#define CONTEXT_ROW F_OBJECT("context", "context", "Another opening of the device to use")
#define WITHIN_ROW F_TIME("within", "How long to wait", .fallback = "5s")

/* The context that the argument `context` names, else the session's. */
struct ibv_context *call_context(const struct call *call);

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

/* Waits up to the argument `within` for the descriptor to become readable. */
bool verbs_readable(struct call *call, int fd);

/* The argument if the spec gave it, else `wanted` cut down to the device's limit. */
uint32_t arg_within(const struct record *args, const char *name, uint32_t wanted, int limit);

#endif
