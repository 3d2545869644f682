/* --trace: one case's steps and library calls, on standard error. A NULL trace shows nothing. */
#ifndef RDMASPEC_RUN_TRACE_TRACE_H
#define RDMASPEC_RUN_TRACE_TRACE_H

#include "engine/base/lines.h"
#include "engine/run/verdict/outcome.h"

struct trace;

/* `job` tells apart the cases that run at once; it is 0 if none do. A peer's name may be NULL. */
struct trace *trace_begin(const char *title, unsigned int job, const char *const *peers,
                          size_t peer_count);

/* `peer` is past the last for what all of them do. */
void trace_step(struct trace *trace, size_t peer, struct place place, const char *title);
/* Takes any of the protocol's events. */
void trace_event(struct trace *trace, size_t peer, const json_object *event);
/* Shows the calls that are slow to return. Gives when to call again, or `deadline` if sooner. */
int64_t trace_watch(struct trace *trace, int64_t deadline);

/* Shows the failures and then, last of all, each call that never returned. Frees the trace. */
void trace_end(struct trace *trace, const struct outcome *outcome);

#endif
