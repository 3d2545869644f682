/* Further openings of the device, beside the session's. */
#ifndef RDMASPEC_VERBS_DEVICE_CONTEXT_H
#define RDMASPEC_VERBS_DEVICE_CONTEXT_H

#include "drivers/verbs/common/verbs.h"

#define CONTEXT_ROW F_OBJECT("context", "context", "Another opening of the device to use")

/* The context that the argument `context` names, else the session's. */
struct ibv_context *call_context(const struct call *call);

extern const struct module context_module;

#endif
