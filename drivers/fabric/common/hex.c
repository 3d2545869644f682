#include "drivers/fabric/common/hex.h"

#include "drivers/sdk/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void record_put_hex(struct record *record, const char *name, const void *bytes, size_t length)
{
    char *text = xcalloc(length + 1, 2);
    for (size_t i = 0; i < length; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const unsigned char *)bytes)[i]);
    record_put_text(record, name, text);
    free(text);
}

size_t parse_hex(const char *text, unsigned char *bytes, size_t capacity)
{
    const size_t digits = strlen(text);
    if (digits % 2 != 0 || digits / 2 > capacity || strspn(text, "0123456789abcdefABCDEF") < digits)
        return 0;
    for (size_t i = 0; i < digits / 2; i++)
        bytes[i] = strtoul((const char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    return digits / 2;
}
