/* Every case of a test, a few bytes each. A long log moves to a temporary file that has no name. */
#ifndef RDMASPEC_REPORT_EXPLAIN_CASE_LOG_H
#define RDMASPEC_REPORT_EXPLAIN_CASE_LOG_H

#include "engine/report/explain/axis.h"

#include <stdio.h>

struct case_log {
    size_t width;
    struct cell *newest;
    struct buffer pending;
    FILE *file;
    int error; /* errno, once cases have been lost */
};

typedef void case_visitor(void *context, const struct cell *cells, unsigned int outcome);

void case_log_open(struct case_log *log, size_t width);
void case_log_add(struct case_log *log, const struct cell *cells, unsigned int outcome);

/* Visits every case in order; none may be added afterwards. False if any was lost. */
bool case_log_replay(struct case_log *log, case_visitor *visit, void *context);
void case_log_close(struct case_log *log);

#endif
