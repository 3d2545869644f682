/* One peer's library calls in one step, as statements. */
#ifndef RDMASPEC_REPORT_REPRODUCER_CALLS_H
#define RDMASPEC_REPORT_REPRODUCER_CALLS_H

#include "engine/report/reproducer/program.h"

/* The events of one call. It owns them. */
struct heard_call {
    json_object *before;
    json_object *after;     /* NULL if it never returned */
    json_object *forgotten; /* the serials of the names that went before it */
};

/* What a step's calls must give. */
enum demand {
    EACH_SUCCEEDS,
    ERROR_IS_KEPT, /* the first failure ends them, and is left in `error` */
};

struct call_writer {
    struct part *part;
    enum demand demand;
    const struct heard_call *deciding; /* the failure that is the step's, or NULL */
    size_t written;
    bool is_past_failure;
    bool is_done;
    bool by_rule; /* a `step` rule stands for the calls, and leaves `error` */
};

/* Whether the driver marked it as of this kind: "idle", "minor" or "background". */
bool is_quiet(const struct heard_call *call, const char *kind);

/* The last that failed, or NULL. */
const struct heard_call *last_failed_call(const struct heard_call *calls, size_t count);

void write_call(struct call_writer *writer, const struct heard_call *call);
/* After the last, or when there were none. */
void finish_calls(struct call_writer *writer);

#endif
