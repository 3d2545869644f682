#include "engine/run/verdict/known_issues.h"

#include "engine/spec/check/known_pattern.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/entries.h"

#include <string.h>

static struct known_issues find(struct scope *scope, bool forbid_running)
{
    const struct value *entries = scope->known;
    struct known_issues issues = {.scope = scope};
    struct known_issue issue;

    for (size_t i = 0; i < entries->count; i++)
        if (known_forbids_running(entries->items[i]) == forbid_running &&
            condition_so_far(scope, map_get(entries->items[i], "when")) == TRUTH_TRUE &&
            rules_known(scope, entries->items[i], &issue))
            ARENA_APPEND(scope->arena, issues.items, issues.count, issue);
    return issues;
}

struct known_issues known_issues_find(struct scope *scope)
{
    return find(scope, false);
}

const char *known_issues_forbid(struct scope *scope)
{
    const struct known_issues issues = find(scope, true);

    return issues.count
               ? arena_printf(scope->arena, "not run, for a known issue: %s", issues.items->reason)
               : NULL;
}

/* The form of the failure's text in which the issue's pattern is found, or NULL. */
static const char *excused_text(struct scope *scope, const struct known_issue *issue,
                                const struct failure *failure)
{
    const char *texts[] = {failure->text, arena_printf(scope->arena, "%s (%s)", failure->text,
                                                       failure->detail ? failure->detail : "")};

    for (size_t i = 0; i < (failure->detail ? 2 : 1) && failure->blame == BLAME_TARGET; i++)
        if (value_matches(scope, scope->test->place,
                          value_of_text(scope->arena, VALUE_TEXT, texts[i]), issue->fails,
                          NULL) == TRUTH_TRUE)
            return texts[i];
    return NULL;
}

bool known_issues_expect(const struct known_issues *issues, const char *text)
{
    const struct failure failure = {.blame = BLAME_TARGET, .text = text};

    for (size_t i = 0; i < issues->count; i++)
        if (excused_text(issues->scope, &issues->items[i], &failure))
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
                        const struct outcome *outcome, struct problems *problems)
{
    const char **texts = arena_alloc(scope->arena, outcome->failure_count, sizeof(*texts));
    bool good = true;

    for (size_t i = 0; i < outcome->failure_count; i++)
        if (!(texts[i] = excused_text(scope, issue, &outcome->failures[i])))
            return false;
    for (size_t i = 0; i < outcome->failure_count; i++)
        good &= known_pattern_check_match(issue->entry, issue->fails->text, texts[i], problems);
    return good;
}

void known_issues_judge(const struct known_issues *issues, struct outcome *outcome)
{
    struct problems problems = {0};

    outcome->known = outcome->known_url = NULL;
    if (outcome->skip && !outcome->failure_count)
        return;
    for (size_t i = 0; i < issues->count && !outcome->known; i++) {
        const struct known_issue *issue = &issues->items[i];

        if (!excuses_all(issues->scope, issue, outcome, &problems))
            continue;
        outcome->known = arena_strdup(&outcome->arena, issue->reason);
        outcome->known_url = issue->url ? arena_strdup(&outcome->arena, issue->url) : NULL;
    }
    /* An entry that came too close matters only if no other is for this defect. */
    if (outcome->known)
        problems.count = 0;
    outcome_add_problems(outcome, BLAME_RESULT, &problems);
    problems_free(&problems);
}
