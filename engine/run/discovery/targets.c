#include "engine/run/discovery/targets.h"

#include "engine/catalog/drivers.h"
#include "engine/run/discovery/inventory.h"
#include "engine/spec/check/profile.h"

#include <string.h>

/* One test's targets in the making. */
struct placing {
    struct inventory *inventory;
    struct testbed *testbed;
    const struct test *test;
    size_t peer_count;
    const struct answer *lists[MOST_PEERS];
    struct target *targets;
    size_t count;
};

static void add_target(struct placing *placing, struct target target)
{
    ARENA_APPEND(&placing->testbed->arena, placing->targets, placing->count, target);
}

static void add_none(struct placing *placing, const char *skip, const char *failure)
{
    add_target(placing, (struct target){.skip = skip, .failure = failure, .stands_for_none = true});
}

static const char *joint_name(struct placing *placing, const char *const *of_peer)
{
    struct buffer name = {0};
    bool all_alike = placing->test->targets != TARGETS_PAIRS;

    for (size_t peer = 1; peer < placing->peer_count; peer++)
        all_alike &= strcmp(of_peer[peer], of_peer[0]) == 0;
    for (size_t peer = 0; peer < (all_alike ? 1 : placing->peer_count); peer++)
        buffer_printf(&name, "%s%s", peer ? "," : "", of_peer[peer]);
    return buffer_move(&name, &placing->testbed->arena);
}

static void add_new_items(struct arena *arena, struct value *list, const struct value *more)
{
    for (size_t i = 0; i < items_count(more); i++) {
        size_t position = 0;

        while (position < list->count && list->items[position] != more->items[i])
            position++;
        if (position == list->count)
            list_append(arena, list, more->items[i]);
    }
}

/* `of_peer` is NULL if the driver has no targets. */
static void add_with_facts(struct placing *placing, const char *const *of_peer)
{
    const struct value **facts =
        arena_alloc(&placing->testbed->arena, placing->peer_count, sizeof(*facts));
    struct target target = {
        .name = of_peer ? joint_name(placing, of_peer) : NULL, .of_peer = of_peer, .facts = facts};
    struct value *profiles = value_new(&placing->testbed->arena, VALUE_LIST);

    for (size_t peer = 0; peer < placing->peer_count && target.facts; peer++) {
        const struct answer *answer =
            inventory_facts(placing->inventory, placing->test, test_peer_name(placing->test, peer),
                            of_peer ? of_peer[peer] : NULL);

        facts[peer] = answer->facts;
        target.failure = answer->failure;
        target.skip = answer->skip;
        if (target.failure || target.skip)
            target.facts = NULL;
        add_new_items(&placing->testbed->arena, profiles, answer->profiles);
    }
    target.known = profiles_known(placing->test, profiles, &placing->testbed->arena);
    add_target(placing, target);
}

/* The peer's targets that can talk to one of `group`. What it chose for itself always can. */
static struct words partners(struct placing *placing, size_t peer, const char *group)
{
    const struct answer *list = placing->lists[peer];
    struct words names = {0};

    for (size_t i = 0; i < list->names.count; i++)
        if (strcmp(list->groups.items[i], group) == 0)
            ARENA_APPEND(&placing->testbed->arena, names.items, names.count, list->names.items[i]);
    if (!names.count && peer_has_own_option(placing->testbed, placing->test->catalog->target_option,
                                            test_peer_name(placing->test, peer)))
        return list->names;
    return names;
}

static size_t position_of(struct words names, const char *name)
{
    size_t position = 0;

    while (position < names.count && strcmp(names.items[position], name) != 0)
        position++;
    return position;
}

static size_t earlier_peers_on_host(struct placing *placing, size_t peer)
{
    const struct host *host = testbed_host(placing->testbed, test_peer_name(placing->test, peer));
    size_t count = 0;

    for (size_t other = 0; other < peer; other++)
        count += testbed_host(placing->testbed, test_peer_name(placing->test, other)) == host;
    return count;
}

/* In a pair each peer takes its device `number`; otherwise the first peer's, if it has that too. */
static void add_numbered(struct placing *placing, const char *group, size_t number)
{
    const char **of_peer =
        arena_alloc(&placing->testbed->arena, placing->peer_count, sizeof(*of_peer));

    for (size_t peer = 0; peer < placing->peer_count; peer++) {
        const struct words names = partners(placing, peer, group);
        size_t position = number;

        if (!names.count) {
            const char *first = of_peer[0] ? of_peer[0] : group;

            add_target(placing,
                       (struct target){
                           .name = first,
                           .skip = arena_printf(&placing->testbed->arena, "%s has nothing like %s",
                                                test_peer_name(placing->test, peer), first)});
            return;
        }
        if (placing->test->targets == TARGETS_PAIRS)
            position += earlier_peers_on_host(placing, peer);
        else if (peer && position_of(names, of_peer[0]) < names.count)
            position = position_of(names, of_peer[0]);
        of_peer[peer] = names.items[position % names.count];
    }
    add_with_facts(placing, of_peer);
}

static void add_all(struct placing *placing)
{
    const struct answer *first = placing->lists[0];
    const enum targets_mode mode = placing->test->targets;

    for (size_t i = 0; i < (mode == TARGETS_FIRST ? 1 : first->names.count); i++) {
        const char *group = first->groups.items[i];
        const struct words own = partners(placing, 0, group);
        const size_t number = position_of(own, first->names.items[i]);

        add_numbered(placing, group, number);
        if (mode == TARGETS_PAIRS && number + 1 == own.count)
            for (size_t more = own.count; more < partners(placing, 1, group).count; more++)
                add_numbered(placing, group, more);
    }
}

static const char *find_targets(struct placing *placing)
{
    const struct test *test = placing->test;
    struct arena *arena = &placing->testbed->arena;

    if (!test->catalog) {
        add_none(placing,
                 arena_printf(arena, "the %s driver was not built; install %s and run make",
                              test->driver, driver_named(test->driver)->needs),
                 NULL);
        return NULL;
    }
    inventory_meet_hosts(placing->inventory, test);
    if (!test->catalog->target_option) {
        add_with_facts(placing, NULL);
        return NULL;
    }
    for (size_t peer = 0; peer < placing->peer_count; peer++) {
        const char *name = test_peer_name(test, peer);
        const bool far = testbed_host(placing->testbed, name)->launcher != NULL;
        const struct answer *list = placing->lists[peer] =
            inventory_targets(placing->inventory, test, name);

        if (list->absent.count)
            return arena_printf(arena, "there is no %s '%s'%s%s; 'rdmaspec doctor' lists them",
                                test->catalog->target_option, list->absent.items[0],
                                far ? " on " : "", far ? name : "");
        if (list->failure || !list->names.count) {
            add_none(placing,
                     arena_printf(arena, "%s%s%s", far ? name : "", far ? ": " : "",
                                  test->catalog->no_target),
                     list->failure);
            return NULL;
        }
    }
    add_all(placing);
    return NULL;
}

const char *discover_targets(struct testbed *testbed, struct plan *plan)
{
    struct inventory inventory = {.testbed = testbed};

    for (size_t i = 0; i < plan->entry_count; i++) {
        struct plan_entry *entry = &plan->entries[i];

        if (!entry->test)
            continue;
        struct placing placing = {&inventory, testbed, entry->test,
                                  .peer_count = test_peer_count(entry->test)};
        const char *complaint = find_targets(&placing);

        if (complaint)
            return complaint;
        entry->targets = placing.targets;
        entry->target_count = placing.count;
    }
    return NULL;
}
