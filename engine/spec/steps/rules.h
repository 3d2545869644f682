/* What a test's `exclude`, `skip`, `known`, `env`, `wrap`, `timeout` and `serial` say of one case.
 */
#ifndef RDMASPEC_SPEC_STEPS_RULES_H
#define RDMASPEC_SPEC_STEPS_RULES_H

#include "engine/spec/expr/compare.h"

struct case_settings {
    const struct value *workers; /* as from workers_read */
    int64_t timeout;             /* in nanoseconds, not yet scaled */
    int64_t hang_timeout;        /* the same, or less if a `known` entry says that the case hangs */
    bool serial;
};

enum truth rules_exclude(struct scope *scope);

/* A `known` entry's timeout counts if its `when` can be seen to hold already. */
bool rules_settings(struct scope *scope, struct case_settings *settings);

/*
 * Sets `*reason` if the case is to be skipped. Until `resources_exist`, an entry that cannot be
 * judged yet is passed over.
 */
bool rules_skip(struct scope *scope, bool resources_exist, const char **reason);

struct known_issue {
    const char *reason;
    const char *url;           /* or NULL */
    const struct value *fails; /* NULL if it keeps the case from running */
    const struct value *entry;
};

/* Expands an entry, whether or not its `when` holds. */
bool rules_known(struct scope *scope, const struct value *entry, struct known_issue *issue);

#endif
