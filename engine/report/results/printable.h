/* Making any bytes safe to show on a terminal, and to put in XML or JSON. */
#ifndef RDMASPEC_REPORT_RESULTS_PRINTABLE_H
#define RDMASPEC_REPORT_RESULTS_PRINTABLE_H

#include "engine/base/arena.h"

/* Like buffer_escaped, but it keeps tabs and newlines. `text` may hold NULs, and ends with one. */
NEVER_NULL char *printable_copy(struct arena *arena, const char *text, size_t length);

#endif
