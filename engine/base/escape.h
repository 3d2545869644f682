/* Making any bytes safe for TAP, YAML and terminals. */
#ifndef RDMASPEC_BASE_ESCAPE_H
#define RDMASPEC_BASE_ESCAPE_H

#include "engine/base/buffer.h"

/*
 * The length of the character that starts the text, if it is valid UTF-8 and neither a control
 * character nor a line break; else 0. The text must end with a NUL.
 */
size_t printable_length(const char *text);

/* How many characters there are in so many bytes of UTF-8. */
size_t character_count(const char *text, size_t length);

/* Writes every byte that is not printable, or is one of `also`, as \xNN. */
void buffer_escaped(struct buffer *buffer, const char *text, const char *also);

#endif
