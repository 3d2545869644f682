/*
 * The command that runs one case again. People paste it from the raw TAP as well as from a parser,
 * so it holds nothing that YAML would escape, or that a shell expands inside double quotes.
 */
#ifndef RDMASPEC_REPORT_TAP_RERUN_H
#define RDMASPEC_REPORT_TAP_RERUN_H

#include "engine/plan/plan.h"

/* `options` are the words that come between the case and its file. */
void rerun_write(struct buffer *command, const char *program, struct words options,
                 const struct test_case *test_case);

/* A word of a command that has --percent-encoded, as it was before. */
const char *rerun_decode(const char *word, struct arena *arena);

#endif
