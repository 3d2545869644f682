#include "engine/run/verdict/known_issues.h"

#include "engine/spec/expr/eval.h"

#include <string.h>

struct known_issues known_issues_find(struct scope *scope)
{
    const struct value *entries = scope->test->known;
    struct known_issues issues = {.scope = scope};
    struct known_issue issue;

    for (size_t i = 0; i < entries->count; i++)
        if (condition_so_far(scope, map_get(entries->items[i], "when")) == TRUTH_TRUE &&
            rules_known(scope, entries->items[i], &issue))
            ARENA_APPEND(scope->arena, issues.items, issues.count, issue);
    return issues;
}

static bool excuses(struct scope *scope, const struct known_issue *issue,
                    const struct failure *failure)
{
    const char *texts[] = {failure->text, arena_printf(scope->arena, "%s (%s)", failure->text,
                                                       failure->detail ? failure->detail : "")};

    for (size_t i = 0; i < (failure->detail ? 2 : 1) && failure->blame == BLAME_TARGET; i++)
        if (value_matches(scope, scope->test->place,
                          value_of_text(scope->arena, VALUE_TEXT, texts[i]), issue->fails,
                          NULL) == TRUTH_TRUE)
            return true;
    return false;
}

bool known_issues_expect(const struct known_issues *issues, const char *text)
{
    const struct failure failure = {.blame = BLAME_TARGET, .text = text};

    for (size_t i = 0; i < issues->count; i++)
        if (excuses(issues->scope, &issues->items[i], &failure))
            return true;
    return false;
}

bool known_issues_may_crash(const struct known_issues *issues)
{
    for (size_t i = 0; i < issues->count; i++)
        if (strstr(issues->items[i].fails->text, "crash") ||
            strstr(issues->items[i].fails->text, "SIG"))
            return true;
    return false;
}

static bool excuses_all(struct scope *scope, const struct known_issue *issue,
                        const struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->failure_count; i++)
        if (!excuses(scope, issue, &outcome->failures[i]))
            return false;
    return true;
}

void known_issues_judge(const struct known_issues *issues, struct outcome *outcome)
{
    outcome->known = outcome->known_url = NULL;
    if (outcome->skip && !outcome->failure_count)
        return;
    for (size_t i = 0; i < issues->count && !outcome->known; i++) {
        const struct known_issue *issue = &issues->items[i];

        if (!excuses_all(issues->scope, issue, outcome))
            continue;
        outcome->known = arena_strdup(&outcome->arena, issue->reason);
        outcome->known_url = issue->url ? arena_strdup(&outcome->arena, issue->url) : NULL;
    }
}
