/* Making any bytes safe to show on a terminal, and to put in XML or JSON. */
#ifndef RDMASPEC_REPORT_RESULTS_PRINTABLE_H
#define RDMASPEC_REPORT_RESULTS_PRINTABLE_H

#include "engine/base/arena.h"

/* Writes invalid UTF-8, and control characters other than tab and newline, as \xNN. */
NEVER_NULL char *printable_copy(struct arena *arena, const char *bytes, size_t length);

#endif
