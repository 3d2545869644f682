#include "drivers/fabric/device/device.h"

#include "drivers/sdk/base.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Adds up the files that a pattern matches. False if there are none. */
static bool sum_files(uint64_t *sum, const char *format, ...) PRINTF_LIKE(2);
static bool sum_files(uint64_t *sum, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *pattern = xvasprintf(format, arguments);
    va_end(arguments);

    glob_t paths = {0};
    bool found = glob(pattern, 0, NULL, &paths) == 0;
    *sum = 0;
    for (size_t i = 0; found && i < paths.gl_pathc; i++) {
        uint64_t value = 0;
        FILE *file = fopen(paths.gl_pathv[i], "re");
        found = file && fscanf(file, "%" SCNu64, &value) == 1;
        *sum += value;
        if (file)
            fclose(file);
    }
    globfree(&paths);
    free(pattern);
    return found;
}

/* The kernel answers from a cache until `lifespan` milliseconds have passed. */
static void outlast_cache(const char *ports)
{
    uint64_t lifespan;
    if (!sum_files(&lifespan, "%s/*/hw_counters/lifespan", ports) || lifespan == 0)
        return;
    /* It counts in ticks of up to 10 ms. */
    const int64_t nanoseconds = (int64_t)(lifespan + 11) * NS_PER_MS;
    struct timespec rest = {nanoseconds / NS_PER_S, nanoseconds % NS_PER_S};
    while (nanosleep(&rest, &rest) != 0)
        continue;
}

size_t device_name_length(const char *domain)
{
    static const char *const suffixes[] = {"-rdm", "-dgrm", "-dgram", "-xrc"};
    const char *dash = strrchr(domain, '-');
    for (size_t i = 0; dash && i < ARRAY_SIZE(suffixes); i++) {
        if (strcmp(dash, suffixes[i]) == 0)
            return dash - domain;
    }
    return strlen(domain);
}

static bool read_rdma_device(const char *classes, const char *domain, const char *name,
                             uint64_t *value)
{
    char *ports =
        xasprintf("%s/infiniband/%.*s/ports", classes, (int)device_name_length(domain), domain);
    outlast_cache(ports);
    const bool found = sum_files(value, "%s/*/hw_counters/%s", ports, name) ||
                       sum_files(value, "%s/../hw_counters/%s", ports, name) ||
                       sum_files(value, "%s/*/counters/%s", ports, name);
    free(ports);
    return found;
}

bool device_counter(const char *classes, const char *domain, const char *name, uint64_t *value)
{
    if (strpbrk(name, "/*?[\\") || strpbrk(domain, "/*?[\\"))
        return false;
    return read_rdma_device(classes, domain, name, value) ||
           sum_files(value, "%s/cxi/%s/device/telemetry/%s", classes, domain, name) ||
           sum_files(value, "%s/net/%s/statistics/%s", classes, domain, name);
}
