#include "engine/spec/load/merge.h"

#include "engine/spec/load/keys.h"
#include "engine/spec/load/table.h"

static const struct value *list_of(struct arena *arena, const struct value *item)
{
    struct value *list = value_new(arena, VALUE_LIST);

    list_append(arena, list, item);
    return list;
}

static const struct value *joined(struct arena *arena, const struct value *earlier,
                                  const struct value *later)
{
    struct value *list = value_new(arena, VALUE_LIST);

    for (size_t i = 0; i < items_count(earlier); i++)
        list_append(arena, list, items_at(earlier, i));
    for (size_t i = 0; i < items_count(later); i++)
        list_append(arena, list, items_at(later, i));
    return list;
}

static const struct value *merged(struct arena *arena, const struct value *earlier,
                                  const struct value *later, bool amend);

/* A resource that is given again with no `type` adds to the earlier one instead of replacing it. */
static const struct value *amended(struct arena *arena, const struct value *earlier,
                                   const struct value *later)
{
    return later->kind == VALUE_MAP && earlier->kind == VALUE_MAP && !map_get(later, "type")
               ? merged(arena, earlier, later, false)
               : later;
}

static const struct value *merged(struct arena *arena, const struct value *earlier,
                                  const struct value *later, bool amend)
{
    struct value *map = value_new(arena, VALUE_MAP);
    struct entry *laters = NULL;

    map->place = later->place;
    for (size_t i = 0; i < later->count; i++)
        add_entry(arena, &laters, later->keys[i]->text, later->items[i]);
    for (size_t i = 0; i < earlier->count; i++) {
        struct entry *entry = find_entry(laters, earlier->keys[i]->text);
        const struct value *old = earlier->items[i], *item = entry ? entry->value : old;

        if (entry && amend)
            item = amended(arena, old, item);
        if (entry)
            entry->used_by++;
        map_append(arena, map, earlier->keys[i], item);
    }
    for (size_t i = 0; i < later->count; i++)
        if (!find_entry(laters, later->keys[i]->text)->used_by)
            map_append(arena, map, later->keys[i], later->items[i]);
    HASH_CLEAR(hh, laters);
    return map;
}

static const struct value *with_copies_apart(struct arena *arena, const struct value *name,
                                             const struct value *form, const struct value *peers,
                                             struct entry *changes)
{
    struct value *copies = value_new(arena, VALUE_MAP);
    bool any_changed = false;

    for (size_t i = 0; i < items_count(peers); i++) {
        struct value *key = value_clone(arena, name);

        key->text = arena_printf(arena, "%s.%s", items_at(peers, i)->text, name->text);
        struct entry *change = find_entry(changes, key->text);

        any_changed |= change != NULL;
        map_append(arena, copies, key, change ? amended(arena, form, change->value) : form);
        if (change)
            change->used_by++;
    }
    return any_changed ? copies : NULL;
}

const struct value *merge_peers_changes(struct arena *arena, const struct value *resources,
                                        const struct value *peers)
{
    struct value *map = value_new(arena, VALUE_MAP);
    struct entry *changes = NULL;

    for (size_t i = 0; i < resources->count; i++)
        if (strchr(resources->keys[i]->text, '.'))
            add_entry(arena, &changes, resources->keys[i]->text, resources->items[i]);
    if (!changes)
        return resources;
    for (size_t i = 0; i < resources->count; i++) {
        const struct value *name = resources->keys[i], *form = resources->items[i];
        struct entry *own = find_entry(changes, name->text);
        const struct value *copies =
            own ? NULL : with_copies_apart(arena, name, form, peers, changes);

        for (size_t j = 0; copies && j < copies->count; j++)
            map_append(arena, map, copies->keys[j], copies->items[j]);
        if (!copies && !(own && own->used_by))
            map_append(arena, map, name, form);
    }
    HASH_CLEAR(hh, changes);
    return map;
}

void merge_layer(struct arena *arena, struct value *keys, const struct value *layer)
{
    for (const struct key *key = shared_keys; key->name; key++) {
        const struct value *earlier = map_get(keys, key->name), *later = map_get(layer, key->name);

        if (!later)
            continue;
        /* A command is a list itself, and must stay one layer. */
        if (strcmp(key->name, "wrap") == 0)
            later = list_of(arena, later);
        if (earlier && key->shape == SHAPE_MAPPING)
            later = merged(arena, earlier, later, strcmp(key->name, "resources") == 0);
        else if (earlier && key->shape != SHAPE_SCALAR && strcmp(key->name, "peers") != 0)
            later = joined(arena, earlier, later);
        map_set(arena, keys, key->name, later);
    }
}
