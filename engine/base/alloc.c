#include "engine/base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *present(void *block)
{
    if (!block) {
        fputs("rdmaspec: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *xcalloc(size_t count, size_t size)
{
    return present(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *block, size_t count, size_t size)
{
    return present(reallocarray(block, count ? count : 1, size ? size : 1));
}

char *xstrdup(const char *text)
{
    return present(strdup(text));
}

char *xvasprintf(const char *format, va_list arguments)
{
    char *text;

    return present(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}
