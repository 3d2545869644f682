/* libibverbs, and the parts of the SDK that every file of this driver uses. */
#ifndef RDMASPEC_VERBS_COMMON_VERBS_H
#define RDMASPEC_VERBS_COMMON_VERBS_H

#include "drivers/sdk/call.h"
#include "drivers/sdk/library.h"
#include "drivers/sdk/object.h"

#include <infiniband/verbs.h>

/* Atomic writes came with rdma-core 44. An older library refuses these numbers. */
#ifdef VERBS_BEFORE_44
#define IBV_WR_ATOMIC_WRITE 15
#define IBV_WC_ATOMIC_WRITE 9
#define IBV_QP_EX_WITH_ATOMIC_WRITE (1 << 12)
#endif

/* FLUSH came with rdma-core 45. Its names are always there, so that specs pass `check` anywhere. */
#ifndef VERBS_SINCE_45
#define IBV_WC_FLUSH 8
#define IBV_QP_EX_WITH_FLUSH (1 << 11)
#define IBV_ACCESS_FLUSH_GLOBAL (1 << 8)
#define IBV_ACCESS_FLUSH_PERSISTENT (1 << 9)
#define IBV_FLUSH_GLOBAL (1 << 0)
#define IBV_FLUSH_PERSISTENT (1 << 1)
#define IBV_FLUSH_RANGE 0
#define IBV_FLUSH_MR 1
#endif

/* What this build cannot post, though the library that it runs with may be newer. */
#if defined(VERBS_BEFORE_44)
#define UNBUILT_SEND_OPS (IBV_QP_EX_WITH_FLUSH | IBV_QP_EX_WITH_ATOMIC_WRITE)
#elif !defined(VERBS_SINCE_45)
#define UNBUILT_SEND_OPS IBV_QP_EX_WITH_FLUSH
#else
#define UNBUILT_SEND_OPS 0
#endif

/* Parameters of a SIGNATURE: a plain pointer, and a struct that the call reads, fills or both. */
#define ARG_POINTER(name) ARG(name, C_POINTER)
#define ARG_IN(name, type, layout_) ARG(name, C_STRUCT, TO(type), .layout = &(layout_))
#define ARG_OUT(name, type, layout_)                                                               \
    ARG(name, C_STRUCT, TO(type), .layout = &(layout_), .direction = C_OUT)
#define ARG_IN_OUT(name, type, layout_)                                                            \
    ARG(name, C_STRUCT, TO(type), .layout = &(layout_), .direction = C_IN_OUT)
/* One of the library's objects, which the call changes or frees. */
#define ARG_FREED(name) ARG(name, C_POINTER, .is_freed = true)
#define ARG_CHANGED(name, layout_) ARG(name, C_POINTER, .layout = &(layout_), .direction = C_OUT)

#endif
