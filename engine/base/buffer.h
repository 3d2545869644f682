/* Text that grows. A zeroed buffer is empty; the owner calls buffer_free or buffer_take. */
#ifndef RDMASPEC_BASE_BUFFER_H
#define RDMASPEC_BASE_BUFFER_H

#include "engine/base/arena.h"

struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
};

void buffer_add(struct buffer *buffer, const char *bytes, size_t length);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_putc(struct buffer *buffer, char byte);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_drop_front(struct buffer *buffer, size_t length);

/* Adds one word of a shell command, quoted if it needs to be. */
void buffer_shell_word(struct buffer *buffer, const char *word);

/* Terminated by NUL, and valid until the buffer changes. */
NEVER_NULL const char *buffer_text(const struct buffer *buffer);

/* Both leave the buffer empty. The first gives text that the caller frees. */
NEVER_NULL char *buffer_take(struct buffer *buffer);
NEVER_NULL char *buffer_move(struct buffer *buffer, struct arena *arena);
void buffer_free(struct buffer *buffer);

#endif
