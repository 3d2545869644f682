/* Memory that is handed out in pieces and freed all at once. A zeroed arena is ready to use. */
#ifndef RDMASPEC_BASE_ARENA_H
#define RDMASPEC_BASE_ARENA_H

#include "engine/base/alloc.h"

struct arena {
    struct arena_block *newest;
};

/* The memory is zeroed. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t count, size_t size);
NEVER_NULL char *arena_copy(struct arena *arena, const char *text, size_t length);
NEVER_NULL char *arena_strdup(struct arena *arena, const char *text);
NEVER_NULL char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
NEVER_NULL char *arena_vprintf(struct arena *arena, const char *format, va_list arguments);

/* Gives an array with room for one more. It must have been built by this function alone. */
NEVER_NULL void *arena_grow(struct arena *arena, void *array, size_t count, size_t size);
#define ARENA_APPEND(arena, array, count, item)                                                    \
    do {                                                                                           \
        (array) = arena_grow(arena, array, count, sizeof(*(array)));                               \
        (array)[count] = (item);                                                                   \
        (count)++;                                                                                 \
    } while (0)

/* Ends the life of every piece, but keeps one block for the next use. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
