/*
 * Keeps a worker out of its library's progress while it is paused. Stopped in there, it could hold
 * a lock that it shares with its peers, and their calls would block.
 */
#ifndef RDMASPEC_AGENT_PROGRESS_GATE_H
#define RDMASPEC_AGENT_PROGRESS_GATE_H

#include <stdbool.h>

/* The supervisor's side. Shutting waits for the worker to leave, for at most a second. */
void progress_gate_shut(const char *scratch);
void progress_gate_open(const char *scratch);

/* The worker's side. It leaves only if it could enter. */
void progress_gate_use(const char *scratch);
bool progress_gate_enter(void);
void progress_gate_leave(void);

#endif
