#include "engine/spec/check/profile.h"

#include "engine/catalog/drivers.h"
#include "engine/spec/check/known_file.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/steps/needs.h"

/* In a profile, names are the driver's facts and constants, and nothing of any test's. */
static struct test bare_test(const struct catalog *catalog)
{
    static const struct value nobody = {.kind = VALUE_LIST};

    return (struct test){.driver = catalog->driver, .catalog = catalog, .peers = &nobody};
}

bool profile_check(const struct value *profile, struct problems *problems)
{
    const struct catalog *catalog = catalog_find(map_get(profile, "driver")->text);
    const struct value *values = map_get(profile, "values");
    const struct value *features = map_get(profile, "features");

    if (!catalog)
        return true;
    const struct test test = bare_test(catalog);
    struct arena arena = {0};
    struct scope scope = {.test = &test, .arena = &arena, .problems = problems, .checking = true};
    bool good = condition(&scope, map_get(profile, "when")) != TRUTH_ERROR;

    for (size_t i = 0; values && i < values->count; i++)
        good &= expand(&scope, values->items[i]) != NULL;
    for (size_t i = 0; features && i < features->count; i++)
        good &= feature_named(catalog, features->keys[i], problems) != NULL;
    arena_free(&arena);
    return good;
}

/* Sets each of the items in the fact called `fact`. NULL after a complaint. */
static const struct value *overlay(struct scope *scope, const struct value *facts, const char *fact,
                                   const struct value *items, bool are_booleans)
{
    for (size_t i = 0; items && i < items->count; i++) {
        const char *name = items->keys[i]->text;
        const struct value *value = are_booleans
                                        ? convert_key(scope, name, FIELD_BOOL, items->items[i])
                                        : expand(scope, items->items[i]);

        if (!value)
            return NULL;
        facts = map_with(scope->arena, facts, fact,
                         map_with(scope->arena, map_get(facts, fact), name, value));
    }
    return facts;
}

const struct value *profiles_apply(const struct test *test, const struct value *facts,
                                   struct value *chosen, struct arena *arena,
                                   struct problems *problems)
{
    const struct test bare = bare_test(test->catalog);
    struct scope scope = {.test = &bare, .arena = arena, .problems = problems, .facts = &facts};
    const struct value *changed = facts;

    for (size_t i = 0; i < items_count(test->profiles); i++) {
        const struct value *profile = test->profiles->items[i];
        const enum truth applies = condition(&scope, map_get(profile, "when"));

        if (applies == TRUTH_FALSE)
            continue;
        if (applies != TRUTH_TRUE ||
            !(changed = overlay(&scope, changed, "profile", map_get(profile, "values"), false)) ||
            !(changed = overlay(&scope, changed, "features", map_get(profile, "features"), true)))
            return NULL;
        if (chosen)
            list_append(arena, chosen, profile);
    }
    return changed;
}

const struct value *profiles_known(const struct test *test, const struct value *chosen,
                                   struct arena *arena)
{
    struct value *known = value_new(arena, VALUE_LIST);

    if (test->ignores_known)
        return known;
    for (size_t i = 0; i < test->known->count; i++)
        list_append(arena, known, test->known->items[i]);
    /* The later profile is the more particular, and the first entry that fits gives the reason. */
    for (size_t i = chosen->count; i-- > 0;) {
        const struct value *entries = map_get(chosen->items[i], "known");

        for (size_t j = 0; j < entries->count; j++)
            if (known_entry_names(entries->items[j], test))
                list_append(arena, known, entries->items[j]);
    }
    return known;
}
