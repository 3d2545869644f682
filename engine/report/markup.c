#include "engine/report/markup.h"

#include <string.h>

void markup_write(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] && strchr("&<>\"'\n\t", text[i]))
            fprintf(out, "&#%d;", text[i]);
        else
            putc_unlocked(text[i], out);
    }
}

void markup_puts(FILE *out, const char *text)
{
    markup_write(out, text, strlen(text));
}
