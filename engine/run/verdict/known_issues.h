/* Whether a test's `known` entries excuse what went wrong in a case. */
#ifndef RDMASPEC_RUN_VERDICT_KNOWN_ISSUES_H
#define RDMASPEC_RUN_VERDICT_KNOWN_ISSUES_H

#include "engine/run/verdict/outcome.h"
#include "engine/spec/steps/rules.h"

/* The entries whose `when` holds. They last as long as what is in the scope's arena. */
struct known_issues {
    struct scope *scope;
    struct known_issue *items;
    size_t count;
};

struct known_issues known_issues_find(struct scope *scope);

/* Why the case must not run at all, in the scope's arena; or NULL. */
const char *known_issues_forbid(struct scope *scope);

/* Whether any of them would excuse the target for a failure with this text. */
bool known_issues_expect(const struct known_issues *issues, const char *text);

/* Whether any of them speaks of a crash. Such a defect can damage a worker and leave it running. */
bool known_issues_may_crash(const struct known_issues *issues);

/* Makes the outcome a known issue if one entry excuses all its failures, and otherwise none. */
void known_issues_judge(const struct known_issues *issues, struct outcome *outcome);

#endif
