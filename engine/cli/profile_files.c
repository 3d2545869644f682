#include "engine/cli/profile_files.h"

#include "engine/base/text.h"
#include "engine/package/shipped.h"
#include "engine/spec/check/profile.h"

#include <stdlib.h>
#include <unistd.h>

static bool has_text(const struct value *profile, const char *key, const char *text)
{
    return same_text(map_get(profile, key)->text, text);
}

static bool uses_driver(const struct spec_files *specs, const struct value *profile)
{
    for (size_t i = 0; i < specs->count; i++)
        for (size_t j = 0; j < specs->specs[i]->test_count; j++)
            if (has_text(profile, "driver", specs->specs[i]->tests[j].driver))
                return true;
    return false;
}

static void put_in_force(struct profile_files *profiles, struct spec *spec)
{
    for (size_t i = 0; i < profiles->count; i++) {
        const struct value *earlier = profiles->in_force[i]->profile;

        if (has_text(spec->profile, "name", map_get(earlier, "name")->text) &&
            has_text(spec->profile, "driver", map_get(earlier, "driver")->text)) {
            profiles->in_force[i] = spec;
            return;
        }
    }
    ARENA_APPEND(&profiles->arena, profiles->in_force, profiles->count, spec);
}

/* Reading a driver's tables takes time, so a shipped profile is checked only for `users`. */
static void take_profiles(struct profile_files *profiles, const struct spec_files *files,
                          const struct spec_files *users)
{
    for (size_t i = 0; i < files->count; i++) {
        struct spec *spec = files->specs[i];

        if (spec->profile && ((users && !uses_driver(users, spec->profile)) ||
                              profile_check(spec->profile, &spec->problems)))
            put_in_force(profiles, spec);
    }
}

static const char *load_shipped(struct profile_files *profiles)
{
    char *specs = shipped_specs_path();
    const char *folder = specs ? arena_printf(&profiles->arena, "%s/profiles", specs) : NULL;

    free(specs);
    return folder && access(folder, F_OK) == 0
               ? spec_files_load(&profiles->shipped, (struct words){&folder, 1}, 0)
               : NULL;
}

const char *profile_files_load(struct profile_files *profiles, const struct spec_files *specs,
                               struct words named)
{
    const char *complaint = load_shipped(profiles);

    if (complaint || (complaint = spec_files_load(&profiles->named, named, 0)))
        return complaint;
    for (size_t i = 0; i < profiles->named.count; i++) {
        struct spec *spec = profiles->named.specs[i];

        if (!spec->profile && !spec->problems.count)
            complain(&spec->problems, (struct place){.file = spec->path, .line = 1, .column = 1},
                     "--profile: this file has no 'profile'");
    }
    take_profiles(profiles, &profiles->shipped, specs);
    take_profiles(profiles, specs, NULL);
    take_profiles(profiles, &profiles->named, NULL);
    return NULL;
}

/* Those that hold defaults come first, wherever they were found. */
static const struct value *of_driver(struct profile_files *profiles, const char *driver)
{
    struct value *list = value_new(&profiles->arena, VALUE_LIST);

    for (int chosen = 0; chosen < 2; chosen++) {
        for (size_t i = 0; i < profiles->count; i++) {
            const struct value *profile = profiles->in_force[i]->profile;

            if (has_text(profile, "driver", driver) && (map_get(profile, "when") != NULL) == chosen)
                list_append(&profiles->arena, list, profile);
        }
    }
    return list;
}

void profile_files_offer(struct profile_files *profiles, const struct spec_files *specs)
{
    const struct test *previous = NULL;

    for (size_t i = 0; i < specs->count; i++) {
        for (size_t j = 0; j < specs->specs[i]->test_count; j++) {
            struct test *test = &specs->specs[i]->tests[j];

            test->profiles = previous && same_text(previous->driver, test->driver)
                                 ? previous->profiles
                                 : of_driver(profiles, test->driver);
            previous = test;
        }
    }
}

bool profile_files_is_shipped(const struct profile_files *profiles, const struct spec *spec)
{
    return spec_files_has(&profiles->shipped, spec->path);
}

void profile_files_free(struct profile_files *profiles)
{
    spec_files_free(&profiles->shipped);
    spec_files_free(&profiles->named);
    arena_free(&profiles->arena);
}
