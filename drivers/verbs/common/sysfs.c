#include "drivers/verbs/common/sysfs.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool sysfs_number(uint64_t *value, const char *format, ...)
{
    va_list parts;
    va_start(parts, format);
    char *path = xvasprintf(format, parts);
    va_end(parts);

    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return false;

    char line[32];
    char *end = line;
    if (fgets(line, sizeof(line), file))
        *value = strtoull(line, &end, 0);
    fclose(file);
    return end != line;
}
