#include "engine/base/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_printable(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool line_break = code == 0x2028 || code == 0x2029;
    const bool no_character = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;

    return !control && !line_break && !no_character && code <= 0x10ffff;
}

size_t printable_length(const char *text)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    if (*bytes < 0x80)
        return is_printable(*bytes);
    if (*bytes < 0xc0 || *bytes >= 0xf8)
        return 0;
    const size_t length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
    uint32_t code = *bytes & (0x7fU >> length);

    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    return code >= least_code[length] && is_printable(code) ? length : 0;
}

size_t character_count(const char *text, size_t length)
{
    size_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += (text[i] & 0xc0) != 0x80;
    return count;
}

void buffer_escaped(struct buffer *buffer, const char *text, const char *also)
{
    while (*text) {
        const char *start = text;

        for (size_t length; (length = printable_length(text)) && !strchr(also, *text);)
            text += length;
        buffer_add(buffer, start, (size_t)(text - start));
        if (*text)
            buffer_printf(buffer, "\\x%02x", (unsigned char)*text++);
    }
}
