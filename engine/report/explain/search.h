/* Looks for the shortest rule that is true of some cases and false of the others. */
#ifndef RDMASPEC_REPORT_EXPLAIN_SEARCH_H
#define RDMASPEC_REPORT_EXPLAIN_SEARCH_H

#include "engine/report/explain/rule.h"

enum {
    SAMPLE_LIMIT = 4096
};

/* Up to SAMPLE_LIMIT cases, each a row with a cell for each axis. */
struct sample {
    struct cell *cells;
    size_t count;
};

struct rule_problem {
    const struct rule_axis *axes;
    size_t width;
    struct sample wanted;
    struct sample unwanted;
};

/* False if it found no short rule. Neither sample may be empty. */
bool rule_search(const struct rule_problem *problem, struct rule *rule);

#endif
