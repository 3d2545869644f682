/* Reports on a heaptrack profile. */
#ifndef RDMASPEC_HOST_PROFILER_HEAP_REPORT_H
#define RDMASPEC_HOST_PROFILER_HEAP_REPORT_H

#include "drivers/sdk/call.h"

enum cost {
    COST_LEAKED,
    COST_PEAK,
    COST_ALLOCATIONS,
    COST_COUNT
};

extern const struct constant_set heap_costs;

struct report_format;

/* NULL if there is none of that name. */
const struct report_format *heap_report_format(const char *name);

/* Reads STEM.data, writes the report beside it, and puts the results of profiler_report. */
bool heap_report(struct call *call, const char *stem, const struct report_format *format,
                 enum cost weight);

#endif
