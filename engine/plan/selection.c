#include "engine/plan/selection.h"

#include <string.h>

bool name_belongs_to(const char *name, const char *title)
{
    const size_t length = strlen(title);

    return strncmp(name, title, length) == 0 &&
           (!name[length] || strncmp(name + length, " [", 2) == 0);
}

static bool has_any_tag(const struct test *test, const struct words *tags)
{
    for (size_t i = 0; i < tags->count; i++)
        if (test_has_tag(test, tags->items[i]))
            return true;
    return false;
}

bool selection_has_test(const struct selection *selection, const struct test *test,
                        const char *title)
{
    bool named = false, wants_slow = selection->with_slow;

    for (size_t i = 0; i < selection->cases.count; i++)
        named |= name_belongs_to(selection->cases.items[i], title);
    for (size_t i = 0; i < selection->tags.count; i++)
        wants_slow |= strcmp(selection->tags.items[i], "slow") == 0;
    return (named || !selection->cases.count) &&
           (!selection->tags.count || has_any_tag(test, &selection->tags)) &&
           !has_any_tag(test, &selection->excluded_tags) &&
           (named || wants_slow || !test_has_tag(test, "slow"));
}

static bool is_found(const struct regex *pattern, const char *name)
{
    return name && regex_search(pattern, name, NULL) != SEARCH_MISSED;
}

bool selection_has_case(const struct selection *selection, const char *title, const char *name,
                        const char *alias, struct selection_use use)
{
    bool named = !selection->cases.count, matched = !selection->pattern_count;

    for (size_t i = 0; i < selection->cases.count; i++) {
        const char *wanted = selection->cases.items[i];

        if (strcmp(wanted, name) == 0 || strcmp(wanted, title) == 0)
            named = use.cases[i] = true;
    }
    for (size_t i = 0; i < selection->pattern_count; i++)
        if (is_found(selection->patterns[i], name) || is_found(selection->patterns[i], alias))
            matched = use.patterns[i] = true;
    return named && matched;
}
