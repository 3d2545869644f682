/* A short condition over axes: a few alternatives, each of a few comparisons that must all hold. */
#ifndef RDMASPEC_REPORT_EXPLAIN_RULE_H
#define RDMASPEC_REPORT_EXPLAIN_RULE_H

#include "engine/report/explain/axis.h"

enum {
    TERM_LIMIT = 3,
    COMPARISON_LIMIT = 6,
};

enum relation {
    IS_EQUAL,
    IS_AT_LEAST,
    IS_AT_MOST,
    IS_AMONG,
    IS_NOT_AMONG,
    HAS_FLAG,
    LACKS_FLAG,
};

/* The first three relations use the operand's number, and the others its bits. */
struct comparison {
    size_t axis;
    enum relation relation;
    struct cell operand;
};

struct term {
    struct comparison comparisons[COMPARISON_LIMIT];
    size_t count;
};

struct rule {
    struct term terms[TERM_LIMIT];
    size_t count;
};

bool comparison_holds(const struct comparison *comparison, const struct cell *cells);
bool comparison_equals(const struct comparison *left, const struct comparison *right);
bool term_holds(const struct term *term, const struct cell *cells);
bool rule_holds(const struct rule *rule, const struct cell *cells);

/* Whether every term has the comparison, so that it is written once. */
bool rule_shares(const struct rule *rule, const struct comparison *comparison);

/* Adds the rule in the specs' expression language. */
void rule_write(const struct rule *rule, const struct rule_axis *axes, struct buffer *out);

#endif
