/* Values under their names, found in constant time. NULL is an empty table. */
#ifndef RDMASPEC_SPEC_LOAD_TABLE_H
#define RDMASPEC_SPEC_LOAD_TABLE_H

#include "engine/spec/load/value.h"

#include <uthash.h>

struct entry {
    const struct value *value;
    size_t used_by; /* for the table's owner to mark it with */
    bool open;      /* being included or merged, so that meeting it again is a cycle */
    UT_hash_handle hh;
};

static inline struct entry *find_entry(struct entry *table, const char *name)
{
    struct entry *entry;

    HASH_FIND_STR(table, name, entry);
    return entry;
}

/* Does not copy the name. The table must end with HASH_CLEAR. */
static inline struct entry *add_entry(struct arena *arena, struct entry **table, const char *name,
                                      const struct value *value)
{
    struct entry *entry = arena_alloc(arena, 1, sizeof(*entry));

    entry->value = value;
    HASH_ADD_KEYPTR(hh, *table, name, strlen(name), entry);
    return entry;
}

#endif
