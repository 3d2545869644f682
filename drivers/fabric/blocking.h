/*
 * What the operations that test libfabric's blocking calls share. They alone block the agent, and
 * never for longer than their timeout unless the provider is at fault.
 */
#ifndef RDMASPEC_FABRIC_BLOCKING_H
#define RDMASPEC_FABRIC_BLOCKING_H

#include "drivers/sdk/base.h"
#include "drivers/sdk/call.h"

#define TIMEOUT_ROW F_TIME("timeout", "The call's own timeout", .fallback = "5s")
#define ELAPSED_ROW F_REAL("elapsed", "Seconds spent in the call", .unit_ns = NS_PER_S)

static inline void put_elapsed(struct call *call, int64_t start)
{
    record_put_real(call_result(call), "elapsed", (double)(clock_now() - start) / NS_PER_S);
}

#endif
