#include "engine/run/testbed/interfaces.h"

#include "engine/run/remote/protocol.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Hosts as their supervisors describe them. */
struct neighbours {
    const json_object *descriptions[MOST_PEERS];
    size_t count;
};

static const char *text_at(const json_object *object, const char *key)
{
    const char *text = json_text_at(object, key);

    return text ? text : "";
}

static bool agree(const json_object *one, const json_object *other, const char *key)
{
    return strcmp(text_at(one, key), text_at(other, key)) == 0;
}

static const json_object *description_of(struct testbed *testbed, const char *peer)
{
    return atomic_load(&testbed_host(testbed, peer)->description);
}

/* An address that both have, as a container bridge's, leads each of them back to itself. */
static bool is_beside(const json_object *description, const json_object *address)
{
    const json_object *list = json_object_object_get(description, "addresses");
    bool beside = false;

    for (size_t i = 0; i < json_count(list); i++) {
        const json_object *other = json_object_array_get_idx(list, i);

        if (agree(address, other, "address"))
            return false;
        beside |= agree(address, other, "subnet");
    }
    return beside;
}

static bool is_beside_all(const struct neighbours *neighbours, const json_object *address)
{
    for (size_t i = 0; i < neighbours->count; i++)
        if (!is_beside(neighbours->descriptions[i], address))
            return false;
    return true;
}

/* Every host sorts alike, so their first choices are on one subnet. IPv4 comes first. */
static int by_subnet(const void *left, const void *right)
{
    const json_object *one = *(const json_object *const *)left;
    const json_object *other = *(const json_object *const *)right;
    int order = !!strchr(text_at(one, "subnet"), ':') - !!strchr(text_at(other, "subnet"), ':');

    if (!order)
        order = strverscmp(text_at(one, "subnet"), text_at(other, "subnet"));
    return order ? order : strverscmp(text_at(one, "interface"), text_at(other, "interface"));
}

static const char *on_common_subnets(const json_object *description,
                                     const struct neighbours *neighbours, struct arena *arena)
{
    const json_object *list = json_object_object_get(description, "addresses");
    const json_object **common = arena_alloc(arena, json_count(list) + 1, sizeof(*common));
    struct buffer names = {0};
    size_t count = 0;

    for (size_t i = 0; i < json_count(list); i++)
        if (is_beside_all(neighbours, json_object_array_get_idx(list, i)))
            common[count++] = json_object_array_get_idx(list, i);
    qsort(common, count, sizeof(*common), by_subnet);
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;

        while (!agree(common[first], common[i], "interface"))
            first++;
        if (first == i)
            buffer_printf(&names, "%s%s", i ? "," : "", text_at(common[i], "interface"));
    }
    return count ? buffer_move(&names, arena) : NULL;
}

const char *reachable_interfaces(struct testbed *testbed, const struct test *test, const char *peer,
                                 struct arena *arena)
{
    const json_object *description = description_of(testbed, peer);
    struct neighbours neighbours;

    if (!description || testbed_host_count(testbed, test) < 2)
        return NULL;
    if (json_text_at(description, "interfaces"))
        return json_text_at(description, "interfaces");
    neighbours.count = 0;
    for (size_t i = 0; i < test_peer_count(test); i++) {
        const json_object *other = description_of(testbed, test_peer_name(test, i));

        if (other && !agree(description, other, "network"))
            neighbours.descriptions[neighbours.count++] = other;
    }
    if (neighbours.count == 0)
        return "lo";
    const char *common = on_common_subnets(description, &neighbours, arena);

    return common ? common : json_text_at(description, "default_route");
}
