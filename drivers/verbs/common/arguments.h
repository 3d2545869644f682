/* Arguments and results that several operations have in common. */
#ifndef RDMASPEC_VERBS_COMMON_ARGUMENTS_H
#define RDMASPEC_VERBS_COMMON_ARGUMENTS_H

#include "drivers/verbs/common/verbs.h"

#define WITHIN_ROW F_TIME("within", "How long to wait", .fallback = "5s")
#define EVENT_COUNT_ROW F_INTEGER("count", "1 if an event came, else 0")

/* Waits up to the argument `within` for the descriptor to become readable. */
bool verbs_readable(struct call *call, int fd);

/* The argument if the spec gave it, else `wanted` cut down to the device's limit. */
uint32_t arg_within(const struct record *args, const char *name, uint32_t wanted, int limit);

#endif
