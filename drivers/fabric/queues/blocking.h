/*
 * What the operations that test libfabric's blocking calls share. They alone block the agent, and
 * never for longer than their timeout unless the provider is at fault.
 */
#ifndef RDMASPEC_FABRIC_QUEUES_BLOCKING_H
#define RDMASPEC_FABRIC_QUEUES_BLOCKING_H

#include "drivers/sdk/base.h"
#include "drivers/sdk/call.h"

#define TIMEOUT_ROW F_TIME("timeout", "The call's own timeout", .fallback = "5s")
#define ELAPSED_ROW F_REAL("elapsed", "Seconds spent in the call", .unit_ns = NS_PER_S)

/* A time argument as libfabric's timeouts take it. Specs time them, so they never shrink. */
int timeout_ms(const struct call *call, const char *name);

void put_elapsed(struct call *call, int64_t start);

#endif
