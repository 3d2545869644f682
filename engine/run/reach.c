#include "engine/run/reach.h"

#include "engine/run/wire.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Hosts as their supervisors describe them. */
struct neighbours {
    const json_object *hosts[MOST_PEERS];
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

static const json_object *host_of(struct lab *lab, const char *peer)
{
    return atomic_load(&lab_site(lab, peer)->host);
}

/* An address that both have, as a container bridge's, leads each of them back to itself. */
static bool is_beside(const json_object *host, const json_object *address)
{
    const json_object *list = json_object_object_get(host, "addresses");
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
        if (!is_beside(neighbours->hosts[i], address))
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

static const char *on_common_subnets(const json_object *host, const struct neighbours *neighbours,
                                     struct arena *arena)
{
    const json_object *list = json_object_object_get(host, "addresses");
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

const char *reachable_interfaces(struct lab *lab, const struct test *test, const char *peer,
                                 struct arena *arena)
{
    const json_object *host = host_of(lab, peer);
    struct neighbours neighbours;

    if (!host || lab_host_count(lab, test) < 2)
        return NULL;
    if (json_text_at(host, "interfaces"))
        return json_text_at(host, "interfaces");
    neighbours.count = 0;
    for (size_t i = 0; i < test_peer_count(test); i++) {
        const json_object *other = host_of(lab, test_peer_name(test, i));

        if (other && !agree(host, other, "network"))
            neighbours.hosts[neighbours.count++] = other;
    }
    if (neighbours.count == 0)
        return "lo";
    const char *common = on_common_subnets(host, &neighbours, arena);

    return common ? common : json_text_at(host, "default_route");
}
