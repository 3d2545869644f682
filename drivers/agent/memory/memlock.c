/* The memlock limit, which caps what an unprivileged process may register. */
#include "drivers/agent/memory/backend.h"
#include "drivers/sdk/call.h"
#include "drivers/sdk/memory.h"

#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

uint64_t proc_number(const char *path, const char *key, int base)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    uint64_t number = 0;
    char line[256];
    while (fgets(line, sizeof(line), file))
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtoull(line + strlen(key), NULL, base);
    fclose(file);
    return number;
}

/* Only the first user namespace maps every user, and only its capabilities lift the limit. */
static bool in_first_user_namespace(void)
{
    FILE *file = fopen("/proc/self/uid_map", "re");
    if (!file)
        return true;
    char line[128];
    const bool maps_all = fgets(line, sizeof(line), file) && strstr(line, " 4294967295");
    fclose(file);
    return maps_all;
}

size_t memory_lockable(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    if ((proc_number("/proc/self/status", "CapEff:", 16) >> CAP_IPC_LOCK & 1) &&
        in_first_user_namespace())
        return SIZE_MAX;
    const uint64_t pinned = proc_number("/proc/self/status", "VmPin:", 10) * 1024;
    return limit.rlim_cur > pinned ? limit.rlim_cur - pinned : 0;
}

bool memory_registration_failed(struct call *call, int error, size_t length, const char *function)
{
    if (error != ENOMEM && error != EPERM)
        return call_create_errno(call, error, "%s", function);
    /* Whole pages are pinned, and the range may begin in the middle of one. */
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t lockable = memory_lockable();
    if (lockable == SIZE_MAX || length / page + 2 <= lockable / page)
        return call_create_errno(call, error, "%s", function);
    return call_unsupported(call, error, "%s exceeds the memlock limit (see ulimit -l)", function);
}
