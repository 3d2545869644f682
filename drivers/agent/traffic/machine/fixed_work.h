/*
 * How fast this processor is just now, by work that no library has a part in. Another thread on its
 * core, even another virtual machine's, takes a third of its speed for seconds on end.
 */
#ifndef RDMASPEC_AGENT_TRAFFIC_FIXED_WORK_H
#define RDMASPEC_AGENT_TRAFFIC_FIXED_WORK_H

#include <stdint.h>

/* In nanoseconds: a few thousand. */
int64_t fixed_work_time(void);

#endif
