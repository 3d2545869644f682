/* Stepping between an application and a provider, by replacing its objects' tables of functions. */
#ifndef RDMASPEC_MUTANTS_FABRIC_TABLES_H
#define RDMASPEC_MUTANTS_FABRIC_TABLES_H

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    TABLE_ROOM = 512
};

struct table_copy {
    _Alignas(void *) unsigned char members[TABLE_ROOM];
    void *original;
};

/* Every table starts with its size. The copy is never freed. */
static inline void *copy_table(void *table)
{
    struct table_copy *copy = calloc(1, sizeof(*copy));
    const size_t size = *(const size_t *)table;
    if (!copy || size > TABLE_ROOM)
        abort();
    memcpy(copy->members, table, size);
    copy->original = table;
    return copy;
}

/* Gives an object its own copy of a table, which may then be changed. */
#define OWN_TABLE(table) ((table) = copy_table(table))
/* The provider's table, given such a copy. */
#define ORIGINAL(table) ((__typeof__(table))((struct table_copy *)(void *)(table))->original)
/* The library's own version of an exported function. */
#define LIBRARY(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

#endif
