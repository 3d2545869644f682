#include "engine/spec/check/known_file.h"

#include "engine/spec/check/check.h"
#include "engine/spec/check/known_pattern.h"
#include "engine/spec/load/entries.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/load.h"
#include "engine/spec/load/yaml.h"

#include <stdlib.h>
#include <string.h>

static bool names_one_test(const struct value *entry)
{
    const struct value *title = map_get(entry, "test");

    return title && !strchr(title->text, '*');
}

/* An entry for several tests passes over those in which it is wrong, so this is judged first. */
static bool check_pattern(const struct value *entry, struct problems *problems)
{
    const struct value *fails = map_get(entry, "fails");

    return names_one_test(entry) || !fails || fails->has_dollar ||
           known_pattern_check(entry, fails->text, NULL, problems);
}

const struct value *known_file_load(const char *path, struct arena *arena,
                                    struct problems *problems)
{
    const struct value *root = yaml_read_file(path, (struct place){0}, arena, problems);

    if (!root || !check_format_version(root, problems) ||
        !keys_check(root, "a file of known issues", known_file_keys, NULL, problems))
        return NULL;
    const struct value *entries = map_get(root, "known");
    bool good = true;

    for (size_t i = 0; i < entries->count; i++)
        good &= known_check_keys(entries->items[i], true, problems);
    if (!good)
        return NULL;
    entries = known_one_test_each(entries, arena);
    for (size_t i = 0; i < entries->count; i++)
        good &= check_pattern(entries->items[i], problems);
    return good ? entries : NULL;
}

/* Only `*` is special, since names hold brackets, question marks and backslashes. */
static bool fits_pattern(const char *pattern, const char *text)
{
    const char *after_star = NULL, *skipped = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            skipped = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++skipped;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool known_entry_names(const struct value *entry, const struct test *test)
{
    const struct value *pattern = map_get(entry, "test");

    if (!pattern || fits_pattern(pattern->text, test->name))
        return true;
    if (*pattern->text != *test->spec->stem && *pattern->text != '*')
        return false;
    char *title = xasprintf("%s: %s", test->spec->stem, test->name);
    const bool fits = fits_pattern(pattern->text, title);

    free(title);
    return fits;
}

bool known_entry_fits(const struct value *entry, const struct test *test)
{
    struct problems ignored = {0};
    const bool fits = known_entry_names(entry, test) &&
                      (names_one_test(entry) || check_known_entry(test, entry, &ignored));

    problems_free(&ignored);
    return fits;
}

bool known_entry_try(const struct value *entry, const struct test *test, struct problems *problems)
{
    return known_entry_fits(entry, test) &&
           (!names_one_test(entry) || check_known_entry(test, entry, problems));
}

void known_entry_complain(const struct value *entry, struct spec *const *specs, size_t count,
                          struct problems *problems)
{
    const struct value *title = map_get(entry, "test");
    struct suggestion suggestion = {.word = title ? title->text : ""};
    struct problems reasons = {0};

    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < specs[i]->test_count; j++) {
            suggest(&suggestion, specs[i]->tests[j].name);
            if (!reasons.count && known_entry_names(entry, &specs[i]->tests[j]))
                check_known_entry(&specs[i]->tests[j], entry, &reasons);
        }
    }
    if (reasons.count)
        complain(problems, reasons.items->place, "this known issue matches no test: %s",
                 reasons.items->text);
    else
        complain(problems, title ? title->place : entry->place,
                 "this known issue matches no test%s",
                 suggestion_text(&suggestion, &problems->arena));
    problems_free(&reasons);
}
