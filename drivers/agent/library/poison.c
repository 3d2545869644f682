#include "drivers/sdk/library.h"

#include <string.h>

enum {
    POISON = 0xa5
};

void poison(void *output, size_t size)
{
    memset(output, POISON, size);
}

bool is_poison(const void *output, size_t size)
{
    const unsigned char *bytes = output;

    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != POISON)
            return false;
    }
    return true;
}
