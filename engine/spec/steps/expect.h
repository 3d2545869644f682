/* Judges a step's result by its `expect`. */
#ifndef RDMASPEC_SPEC_STEPS_EXPECT_H
#define RDMASPEC_SPEC_STEPS_EXPECT_H

#include "engine/spec/expr/compare.h"
#include "engine/spec/steps/action.h"

struct judgement {
    const char **mismatches; /* each as "FIELD is X, expected Y", in the scope's arena */
    size_t count;
    bool wanted_success; /* errno is a mismatch, and 0 would have been right */
};

/* `expect` may be NULL. False if the spec is at fault. */
bool judge_result(struct scope *scope, const struct action *action, const struct value *expect,
                  const struct value *result, struct judgement *judgement);

/* A false condition is a mismatch that shows the values it read. */
bool judge_assertion(struct scope *scope, const struct value *text, struct judgement *judgement);

#endif
