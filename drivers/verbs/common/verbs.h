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
