#include "engine/report/results/printable.h"

#include "engine/base/escape.h"

char *printable_copy(struct arena *arena, const char *text, size_t length)
{
    struct buffer escaped = {0};

    for (const char *end = text + length; text < end;) {
        const size_t step = *text == '\n' || *text == '\t' ? 1 : printable_length(text);

        if (step)
            buffer_add(&escaped, text, step);
        else
            buffer_printf(&escaped, "\\x%02x", (unsigned char)*text);
        text += step ? step : 1;
    }
    return buffer_move(&escaped, arena);
}
