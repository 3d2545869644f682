/* Monotonic time in nanoseconds. */
#ifndef RDMASPEC_BASE_CLOCK_H
#define RDMASPEC_BASE_CLOCK_H

#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

int64_t clock_now(void);

/* A timeout for poll(2) that ends no earlier than the deadline; 0 once it has passed. */
int clock_poll_timeout(int64_t deadline);

#endif
