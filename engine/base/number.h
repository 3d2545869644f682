/* Numbers as specs write them. Each parser takes the whole text or returns false. */
#ifndef RDMASPEC_BASE_NUMBER_H
#define RDMASPEC_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Holds both int64_t and uint64_t, so that -1 and 0xffffffffffffffff stay different. */
__extension__ typedef __int128 wide_int;

static inline bool fits_64_bits(wide_int number)
{
    return number >= INT64_MIN && number <= UINT64_MAX;
}

/* Decimal or hex, or a size: 4KiB, 4K, 1.5MiB. */
bool parse_integer(const char *text, wide_int *number);
bool parse_real(const char *text, double *number);
/* 200ms, 1.5s, 2min or 0. */
bool parse_time(const char *text, int64_t *nanoseconds);
/* true, yes, on or 1, and their opposites. */
bool parse_bool(const char *text, bool *truth);

#endif
