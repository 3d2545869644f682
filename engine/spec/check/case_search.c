#include "engine/spec/check/case_search.h"

#include "engine/spec/steps/rules.h"

enum {
    MOST_TRIES = 20000
};

struct search {
    struct scope scope;
    uint64_t indices[MOST_AXES];
    const struct demand *demands;
    unsigned int tries;
};

/* True if it may hold. Then sets `*open`, unless it is set, to an axis that could tell more. */
static bool may_hold(struct search *search, const struct demand *demand, int *open)
{
    struct scope *scope = &search->scope;

    scope->axes_read = 0;
    const enum truth truth = demand->judge(scope, demand->subject);

    arena_reset(scope->arena);
    for (size_t i = 0; i < scope->test->axis_count && *open < 0 && truth == TRUTH_UNKNOWN; i++)
        if (scope->axes_read >> i & 1 && search->indices[i] == INDEX_UNKNOWN)
            *open = (int)i;
    return truth != truth_of(demand->negated);
}

static enum truth is_excluded(struct scope *scope, const void *subject)
{
    (void)subject;
    return rules_exclude(scope);
}

static bool search_on(struct search *search)
{
    static const struct demand allowed = {.judge = is_excluded, .negated = true};
    int open = -1;
    bool found = false;

    for (const struct demand *demand = search->demands; demand; demand = demand->next)
        if (!may_hold(search, demand, &open))
            return false;
    if (!may_hold(search, &allowed, &open))
        return false;
    if (open < 0)
        return true;
    const uint64_t count = search->scope.test->axes[open].count;

    /* The last value comes first, so that `size > N` is soon met in a long range. */
    for (uint64_t i = 0; i < count && !found; i++) {
        search->indices[open] = (i + count - 1) % count;
        found = ++search->tries > MOST_TRIES || search_on(search);
    }
    search->indices[open] = INDEX_UNKNOWN;
    return found;
}

bool case_may_exist(const struct scope *scope, const struct demand *demands)
{
    struct problems ignored = {0};
    struct search search = {scope_aside(scope, &ignored), .demands = demands};
    struct test declared = *scope->test;
    struct axis axes[MOST_AXES];

    for (size_t i = 0; i < declared.axis_count; i++) {
        axes[i] = axis_as_declared(&declared.axes[i]);
        search.indices[i] = INDEX_UNKNOWN;
    }
    declared.axes = axes;
    search.scope.test = &declared;
    search.scope.indices = search.indices;
    const bool found = search_on(&search);

    problems_free(&ignored);
    return found;
}
