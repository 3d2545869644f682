/* Comparing names. */
#ifndef RDMASPEC_BASE_TEXT_H
#define RDMASPEC_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

/* For searches through tables, where most names differ at once and a call would cost the most. */
static inline bool same_text(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

#endif
