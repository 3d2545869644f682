/*
 * Finds the conditions that no case meets, and the arguments that no case passes on. The keys at
 * the top of a file, and aliases, serve several tests, and are dead only if they are in all.
 */
#ifndef RDMASPEC_SPEC_CHECK_DEAD_CODE_H
#define RDMASPEC_SPEC_CHECK_DEAD_CODE_H

#include "engine/spec/expr/scope.h"

/* Of one spec. Zeroed, it is empty. */
struct dead_code {
    struct arena arena;
    struct suspect *suspects;
};

/* `scope` is as the check of a sound test has left it, with no axis known. */
void dead_code_examine(struct dead_code *dead_code, struct scope *scope);

/* In place of that, for a test that is at fault: all that it uses counts as alive. */
void dead_code_spare(struct dead_code *dead_code, const struct test *test);

/* Frees it too. With no `problems`, that is all. */
void dead_code_report(struct dead_code *dead_code, struct problems *problems);

#endif
