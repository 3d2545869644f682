#include "engine/report/results/printable.h"

#include "engine/base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

static bool is_printable(uint32_t code)
{
    if (code < 0xa0)
        return (code >= ' ' && code < 0x7f) || code == '\t' || code == '\n';
    return code < 0xd800 || (code >= 0xe000 && code < 0xfffe) || (code > 0xffff && code < 0x110000);
}

/* The length of the printable character at `bytes`, or 0. */
static size_t character_length(const unsigned char *bytes, size_t available)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};

    if (bytes[0] < 0x80)
        return is_printable(bytes[0]);
    const size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));

    if (length < 2 || length > 4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);

    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    return code >= least_code[length] && is_printable(code) ? length : 0;
}

char *printable_copy(struct arena *arena, const char *bytes, size_t length)
{
    struct buffer escaped = {0};
    size_t copied = 0;

    for (size_t at = 0; at < length;) {
        const size_t step = character_length((const unsigned char *)bytes + at, length - at);

        if (step == 0) {
            buffer_add(&escaped, bytes + copied, at - copied);
            buffer_printf(&escaped, "\\x%02x", (unsigned char)bytes[at]);
            copied = at + 1;
        }
        at += step ? step : 1;
    }
    if (copied == 0)
        return arena_copy(arena, bytes, length);
    buffer_add(&escaped, bytes + copied, length - copied);
    return buffer_move(&escaped, arena);
}
