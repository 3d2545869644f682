/*
 * How long a cache line takes from one end's processor to the other's. Where they share no cache
 * that is several times as long, and so is a short message. The scheduler chooses the processors,
 * and under it a virtual machine's host, so two runs of one build can differ in this.
 */
#ifndef RDMASPEC_AGENT_TRAFFIC_HANDOFF_H
#define RDMASPEC_AGENT_TRAFFIC_HANDOFF_H

#include "drivers/agent/traffic/machine/board.h"

/* Gives nanoseconds, or 0 if the other end does not answer soon. It does so with handoff_answer. */
int64_t handoff_time(struct board *board);
void handoff_answer(struct board *board);

#endif
