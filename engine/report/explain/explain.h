/*
 * Says which cases of one test failed, as a condition that a `known` entry can take:
 *
 *     16 of 96 failed, exactly when: op == read and size >= 4096
 *
 * Memory does not grow with the number of cases.
 */
#ifndef RDMASPEC_REPORT_EXPLAIN_EXPLAIN_H
#define RDMASPEC_REPORT_EXPLAIN_EXPLAIN_H

#include "engine/report/explain/value.h"

#include <stddef.h>

struct explainer;

/* The target counts as an axis. The names and labels are copied. */
struct explainer *explain_begin(const char *const *axes, size_t axis_count);

/* One case, with a value for each axis. `failure` is its message, or NULL if it passed. */
void explain_add(struct explainer *explainer, const struct explain_value *values,
                 const char *failure);

/*
 * Frees the explainer. Gives zero or more lines, each ended by a newline, which the caller frees.
 * They may quote any bytes of a label or a message.
 */
char *explain_finish(struct explainer *explainer);

/* Failures are of one kind if they have the same shape: the message with 0 for each number. */
char *explain_shape(const char *message);

#endif
