#include "engine/base/description.h"

#include <inttypes.h>
#include <stdio.h>

/* FNV-1a. */
struct description_hash description_hash(const char *text, size_t length)
{
    uint64_t state = UINT64_C(0xcbf29ce484222325);
    struct description_hash hash;

    for (size_t i = 0; i < length; i++)
        state = (state ^ (unsigned char)text[i]) * UINT64_C(0x100000001b3);
    snprintf(hash.text, sizeof(hash.text), "%016" PRIx64, state);
    return hash;
}
