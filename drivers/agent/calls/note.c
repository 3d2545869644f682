/* Bytes in notes, as hex. */
#include "drivers/sdk/ends.h"
#include "engine/base/lines.h"

#include <string.h>

static const char digits[] = "0123456789abcdef";

void note_put_bytes(json_object *note, const char *key, const void *bytes, size_t length)
{
    struct buffer hex = {0};

    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = ((const unsigned char *)bytes)[i];

        buffer_putc(&hex, digits[byte >> 4]);
        buffer_putc(&hex, digits[byte & 0xf]);
    }
    json_set_text(note, key, buffer_text(&hex));
    buffer_free(&hex);
}

static unsigned int digit_value(char digit)
{
    return (unsigned int)(strchr(digits, digit) - digits);
}

size_t note_bytes(const json_object *note, const char *key, void *bytes, size_t capacity)
{
    const char *hex = json_text_at(note, key);

    if (!hex || hex[strspn(hex, digits)] || strlen(hex) % 2 || strlen(hex) / 2 > capacity)
        return 0;
    const size_t length = strlen(hex) / 2;

    for (size_t i = 0; i < length; i++)
        ((unsigned char *)bytes)[i] =
            (unsigned char)(digit_value(hex[2 * i]) << 4 | digit_value(hex[2 * i + 1]));
    return length;
}
