/* Feeds one test's outcomes to an explainer. */
#ifndef RDMASPEC_REPORT_TAP_TAP_EXPLAIN_H
#define RDMASPEC_REPORT_TAP_TAP_EXPLAIN_H

#include "engine/run/verdict/outcome.h"

/* Zeroed, it is ready. */
struct tap_explainer {
    const struct plan_entry *entry;
    struct explainer *explainer;
    struct arena arena;
};

void tap_explainer_add(struct tap_explainer *state, const struct outcome *outcome);

/* Gives the test's lines, each after its title, which the caller frees. Then it is ready again. */
char *tap_explainer_finish(struct tap_explainer *state);

#endif
