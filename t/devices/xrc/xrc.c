#include "t/devices/xrc/xrc.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

struct verbs_context provider;

int refuse(int error, const char *rule)
{
    fprintf(stderr, "XRC stand-in: %s\n", rule);
    return errno = error;
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory)
        err(EXIT_FAILURE, "XRC stand-in");
    return memory;
}

bool defect(const char *name)
{
    const char *chosen = getenv("RDMASPEC_XRC_DEFECTS");

    return chosen && strstr(chosen, name);
}
