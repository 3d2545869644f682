/*
 * Patterns: endless byte sequences, one for each number, computed and never stored. No byte is
 * zero, so a byte that never arrived in new memory always shows.
 */
#ifndef RDMASPEC_AGENT_MEMORY_PATTERN_H
#define RDMASPEC_AGENT_MEMORY_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `start` is how many bytes into the pattern `bytes` lies. */
void pattern_fill(void *bytes, size_t length, uint64_t number, uint64_t start);
bool pattern_matches(const void *bytes, size_t length, uint64_t number, uint64_t start);

/* The same without vector instructions, so that a test can compare the two. */
void pattern_fill_portable(void *bytes, size_t length, uint64_t number, uint64_t start);
bool pattern_matches_portable(const void *bytes, size_t length, uint64_t number, uint64_t start);
bool pattern_is_vectorised(void);

#endif
