#include "engine/spec/load/test.h"

#include "engine/base/text.h"
#include "engine/catalog/drivers.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/load/name.h"

#include <string.h>

int test_find_peer(const struct test *test, const char *name)
{
    for (size_t i = 0; i < test->peers->count; i++)
        if (same_text(test->peers->items[i]->text, name))
            return (int)i;
    return -1;
}

int test_find_axis(const struct test *test, const char *name)
{
    for (size_t i = 0; i < test->axis_count; i++)
        if (same_text(test->axes[i].name, name))
            return (int)i;
    return -1;
}

bool test_has_tag(const struct test *test, const char *tag)
{
    for (size_t i = 0; i < test->tags->count; i++)
        if (same_text(test->tags->items[i]->text, tag))
            return true;
    return false;
}

uint64_t test_combinations(const struct test *test)
{
    uint64_t product = 1;

    for (size_t i = 0; i < test->axis_count && product <= MOST_CASES; i++)
        product *= test->axes[i].count;
    return product;
}

static struct value *list_at(const struct value *keys, const char *key, struct arena *arena)
{
    const struct value *items = map_get(keys, key);
    struct value *list = value_new(arena, VALUE_LIST);

    for (size_t i = 0; i < items_count(items); i++)
        list_append(arena, list, items_at(items, i));
    return list;
}

static bool is_set_to(const struct value *keys, const char *key, const char *word)
{
    const struct value *value = map_get(keys, key);

    return value && same_text(value->text, word);
}

static bool check_peers(const struct test *test, struct problems *problems)
{
    if (test->peers->count > MOST_PEERS)
        return complain(problems, test->peers->items[0]->place, "more than 256 peers");
    for (size_t i = 0; i < test->peers->count; i++) {
        const struct value *peer = test->peers->items[i];

        if (!check_name(peer, "a peer", problems))
            return false;
        if (test_find_peer(test, peer->text) != (int)i)
            return complain(problems, peer->place, "repeated peer '%s'", peer->text);
    }
    return test->targets != TARGETS_PAIRS || test->peers->count >= 2 ||
           complain(problems, test->place, "'targets: pairs' needs two peers");
}

bool test_build(struct test *test, const struct value *keys, uint64_t seed, struct spec *spec)
{
    struct arena *arena = &spec->arena;
    const struct value *driver = map_get(keys, "driver"), *resources = map_get(keys, "resources");

    if (!driver)
        return complain(&spec->problems, test->place,
                        "this test has no driver; add 'driver:' with %s",
                        any_of_words(driver_names, arena));
    test->spec = spec;
    test->seed = seed_mix(seed, test->name);
    test->driver = driver->text;
    test->catalog = catalog_find(driver->text);
    test->targets = is_set_to(keys, "targets", "pairs")   ? TARGETS_PAIRS
                    : is_set_to(keys, "targets", "first") ? TARGETS_FIRST
                                                          : TARGETS_EACH;
    test->pairwise = is_set_to(keys, "combine", "pairwise");
    test->tags = list_at(keys, "tags", arena);
    test->exclude = list_at(keys, "exclude", arena);
    test->needs = list_at(keys, "needs", arena);
    test->skip = list_at(keys, "skip", arena);
    test->known = list_at(keys, "known", arena);
    test->env = list_at(keys, "env", arena);
    test->wrap = list_at(keys, "wrap", arena);
    test->peers = list_at(keys, "peers", arena);
    test->steps = list_at(keys, "steps", arena);
    test->resources = resources ? resources : value_new(arena, VALUE_MAP);
    test->matrix = map_get(keys, "matrix");
    test->timeout = map_get(keys, "timeout");
    test->serial = map_get(keys, "serial");
    if (!test->resources->count && !test->steps->count)
        return complain(&spec->problems, test->place,
                        "this test has neither resources nor steps, so it tests nothing");
    return check_peers(test, &spec->problems);
}
