#include "engine/spec/load/load.h"

#include "engine/spec/load/entries.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/merge.h"
#include "engine/spec/load/table.h"
#include "engine/spec/load/yaml.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_DEPTH = 64
};

struct loader {
    struct spec *spec;
    struct include_cache *cache;
    struct arena *arena;
    struct problems *problems;
    struct entry *files;
    struct entry *fixtures;
    struct entry *macros;
    struct entry *tests;
    size_t test_number; /* a fixture is `used_by` the last test that it was merged into */
    unsigned int depth;
};

bool check_format_version(const struct value *root, struct problems *problems)
{
    const struct value *version = map_get(root, "rdmaspec");

    return !version || !version->text || strcmp(version->text, "1") == 0 ||
           strcmp(version->text, "2") == 0 ||
           complain(problems, version->place,
                    "format version '%s' is unknown; this release reads 1 and 2", version->text);
}

/* The name by which a file is recognised, however it is reached. */
static const char *identity(struct loader *loader, const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = real ? arena_strdup(loader->arena, real) : path;

    free(real);
    return copy;
}

static bool gather_fixtures(struct loader *loader, const char *path, const struct value *root);

static const struct value *read_included(struct loader *loader, const char *path,
                                         struct place wanted_at)
{
    struct include_cache *cache = loader->cache;
    const struct value *root = map_get(cache->roots, path);

    if (root)
        return root;
    if (!cache->roots)
        cache->roots = value_new(&cache->arena, VALUE_MAP);
    path = arena_strdup(&cache->arena, path);
    root = yaml_read_file(path, wanted_at, &cache->arena, loader->problems);
    if (root)
        map_set(&cache->arena, cache->roots, path, root);
    return root;
}

/* Beside the file that includes it, or else in the first of the other folders that has it. */
static const char *locate(struct loader *loader, const char *from, const char *name)
{
    const char *slash = strrchr(from, '/');
    const int length = slash && *name != '/' ? (int)(slash + 1 - from) : 0;
    const char *beside = arena_printf(loader->arena, "%.*s%s", length, from, name);

    if (*name == '/' || access(beside, F_OK) == 0)
        return beside;
    for (const char *const *folder = loader->cache->folders; folder && *folder; folder++) {
        const char *path = arena_printf(loader->arena, "%s/%s", *folder, name);

        if (access(path, F_OK) == 0)
            return path;
    }
    return beside;
}

static bool include_file(struct loader *loader, const char *from, const struct value *name)
{
    const char *path = locate(loader, from, name->text);
    const struct entry *file = find_entry(loader->files, identity(loader, path));

    if (file)
        return !file->open ||
               complain(loader->problems, name->place, "including '%s' makes a cycle", name->text);
    if (loader->depth == MOST_DEPTH)
        return complain(loader->problems, name->place, "includes are nested more than 64 deep");
    const struct value *root = read_included(loader, path, name->place);

    loader->depth++;
    const bool good = root && gather_fixtures(loader, path, root);
    loader->depth--;
    return good;
}

static bool add_fixture(struct loader *loader, const struct value *name, const struct value *keys)
{
    const struct entry *earlier = find_entry(loader->fixtures, name->text);

    if (earlier)
        return complain(loader->problems, name->place, "fixture '%s' is already defined at %s:%u",
                        name->text, earlier->value->place.file, earlier->value->place.line);
    add_entry(loader->arena, &loader->fixtures, name->text, keys);
    return keys_check(keys, "a fixture", shared_keys, NULL, loader->problems);
}

static bool add_macro(struct loader *loader, const struct value *name, const struct value *macro)
{
    const struct entry *earlier = find_entry(loader->macros, name->text);

    if (earlier)
        return complain(loader->problems, name->place, "macro '%s' is already defined at %s:%u",
                        name->text, earlier->value->place.file, earlier->value->place.line);
    add_entry(loader->arena, &loader->macros, name->text, name);
    map_append(loader->arena, loader->spec->macros, name, macro);
    return macro_check_keys(macro, loader->problems);
}

static bool gather_fixtures(struct loader *loader, const char *path, const struct value *root)
{
    if (!check_format_version(root, loader->problems) ||
        !keys_check(root, "a spec", file_keys, shared_keys, loader->problems))
        return false;
    const struct value *includes = map_get(root, "include"), *fixtures = map_get(root, "fixtures");
    const struct value *macros = map_get(root, "macros");
    struct entry *file = add_entry(loader->arena, &loader->files, identity(loader, path), root);
    bool good = true;

    file->open = true;
    for (size_t i = 0; i < items_count(includes); i++)
        good &= include_file(loader, path, items_at(includes, i));
    file->open = false;
    for (size_t i = 0; fixtures && i < fixtures->count; i++)
        good &= add_fixture(loader, fixtures->keys[i], fixtures->items[i]);
    for (size_t i = 0; macros && i < macros->count; i++)
        good &= add_macro(loader, macros->keys[i], macros->items[i]);
    return good;
}

static bool merge_fixtures(struct loader *loader, struct value *keys, const struct value *user);

/* A fixture that two others build on is merged once. */
static bool merge_fixture(struct loader *loader, struct value *keys, const struct value *name)
{
    struct entry *fixture = find_entry(loader->fixtures, name->text);
    struct suggestion suggestion = {.word = name->text};

    if (!fixture) {
        for (const struct entry *other = loader->fixtures; other; other = other->hh.next)
            suggest(&suggestion, other->hh.key);
        return complain(loader->problems, name->place, "unknown fixture '%s'%s", name->text,
                        suggestion_text(&suggestion, loader->arena));
    }
    if (fixture->open)
        return complain(loader->problems, name->place, "using '%s' makes a cycle", name->text);
    if (fixture->used_by == loader->test_number)
        return true;
    if (loader->depth == MOST_DEPTH)
        return complain(loader->problems, name->place, "fixtures are nested more than 64 deep");
    fixture->used_by = loader->test_number;
    fixture->open = true;
    loader->depth++;
    const bool good = merge_fixtures(loader, keys, fixture->value);
    loader->depth--;
    fixture->open = false;
    merge_layer(loader->arena, keys, fixture->value);
    return good;
}

static bool merge_fixtures(struct loader *loader, struct value *keys, const struct value *user)
{
    const struct value *names = map_get(user, "use");

    for (size_t i = 0; i < items_count(names); i++)
        if (!merge_fixture(loader, keys, items_at(names, i)))
            return false;
    return true;
}

static void add_test(struct loader *loader, const struct value *root, const struct value *own,
                     uint64_t seed)
{
    struct spec *spec = loader->spec;

    if (!keys_check(own, "a test", test_keys, shared_keys, loader->problems))
        return;
    const struct value *name = map_get(own, "name");
    const struct entry *earlier = find_entry(loader->tests, name->text);
    struct test test = {.name = name->text, .place = own->place};
    struct value *keys = value_new(loader->arena, VALUE_MAP);

    if (earlier)
        complain(loader->problems, name->place, "repeated test name '%s', first on line %u",
                 name->text, earlier->value->place.line);
    else
        add_entry(loader->arena, &loader->tests, name->text, name);
    loader->test_number++;
    merge_layer(loader->arena, keys, root);
    if (!merge_fixtures(loader, keys, root) || !merge_fixtures(loader, keys, own))
        return;
    merge_layer(loader->arena, keys, own);
    if (map_get(keys, "resources"))
        map_set(
            loader->arena, keys, "resources",
            merge_peers_changes(loader->arena, map_get(keys, "resources"), map_get(keys, "peers")));
    if (test_build(&test, keys, seed, spec))
        ARENA_APPEND(loader->arena, spec->tests, spec->test_count, test);
}

static void read_tests(struct spec *spec, const struct value *root, uint64_t seed,
                       struct include_cache *cache)
{
    struct loader loader = {
        .spec = spec, .cache = cache, .arena = &spec->arena, .problems = &spec->problems};

    if (root && gather_fixtures(&loader, spec->path, root)) {
        const struct value *tests = map_get(root, "tests");
        const struct value *profile = map_get(root, "profile");

        if (profile && profile_check_keys(profile, &spec->problems))
            spec->profile = map_with(&spec->arena, profile, "known",
                                     known_one_test_each(map_get(profile, "known"), &spec->arena));
        if (!items_count(tests) && !map_get(root, "fixtures") && !map_get(root, "include") &&
            !map_get(root, "macros") && !profile)
            complain(&spec->problems, tests ? tests->place : root->place,
                     "the file has neither tests nor fixtures");
        for (size_t i = 0; tests && i < tests->count; i++)
            add_test(&loader, root, tests->items[i], seed);
    }
    HASH_CLEAR(hh, loader.files);
    HASH_CLEAR(hh, loader.fixtures);
    HASH_CLEAR(hh, loader.macros);
    HASH_CLEAR(hh, loader.tests);
}

static struct spec *new_spec(const char *path)
{
    struct spec *spec = xcalloc(1, sizeof(*spec));
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');

    spec->macros = value_new(&spec->arena, VALUE_MAP);
    spec->path = arena_strdup(&spec->arena, path);
    spec->stem =
        arena_copy(&spec->arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
    return spec;
}

struct spec *spec_load(const char *path, uint64_t seed, struct include_cache *cache)
{
    struct spec *spec = new_spec(path);
    const struct place start = {.file = spec->path, .line = 1, .column = 1};

    read_tests(spec, yaml_read_file(spec->path, start, &spec->arena, &spec->problems), seed, cache);
    return spec;
}

struct spec *spec_load_bytes(const char *path, const unsigned char *bytes, size_t length,
                             uint64_t seed, struct include_cache *cache)
{
    struct spec *spec = new_spec(path);

    read_tests(spec, yaml_read(spec->path, bytes, length, &spec->arena, &spec->problems), seed,
               cache);
    return spec;
}

void spec_free(struct spec *spec)
{
    arena_free(&spec->arena);
    problems_free(&spec->problems);
    free(spec);
}
