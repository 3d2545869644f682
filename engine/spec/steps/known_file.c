#include "engine/spec/steps/known_file.h"

#include "engine/spec/load/keys.h"
#include "engine/spec/load/load.h"
#include "engine/spec/load/yaml.h"
#include "engine/spec/steps/check.h"

#include <string.h>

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
        good &= keys_check(entries->items[i], "a known issue", known_keys, known_selector_keys,
                           problems);
    return good ? entries : NULL;
}

static bool names(const char *title, const struct test *test)
{
    const size_t stem_length = strlen(test->spec->stem);
    const bool has_stem = strncmp(title, test->spec->stem, stem_length) == 0 &&
                          strncmp(title + stem_length, ": ", 2) == 0;

    return strcmp(title, test->name) == 0 ||
           (has_stem && strcmp(title + stem_length + 2, test->name) == 0);
}

bool known_entry_fits(const struct value *entry, const struct test *test)
{
    const struct value *title = map_get(entry, "test");
    struct problems ignored = {0};

    if (title)
        return names(title->text, test);
    const bool fits = check_known_entry(test, entry, &ignored);

    problems_free(&ignored);
    return fits;
}

size_t known_entry_add(const struct value *entry, struct spec *spec, struct problems *problems)
{
    size_t added = 0;

    for (size_t i = 0; i < spec->test_count && !spec->problems.count; i++) {
        struct test *test = &spec->tests[i];

        if (!known_entry_fits(entry, test) ||
            (map_get(entry, "test") && !check_known_entry(test, entry, problems)))
            continue;
        list_append(&spec->arena, test->known, entry);
        added++;
    }
    return added;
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
            if (!title && !reasons.count)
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
