#include "drivers/verbs/device/counters.h"

#include "drivers/sdk/wait.h"
#include "drivers/verbs/common/sysfs.h"
#include "drivers/verbs/device/session.h"

#include <stdio.h>

enum {
    LONGEST_TICK_MS = 10
};

/* The kernel answers from a cache for `lifespan` ms, so only a later reading is sure to be new. */
static void outlast_cache(struct call *call, const char *port)
{
    uint64_t lifespan_ms;

    if (!sysfs_number(&lifespan_ms, "%s/hw_counters/lifespan", port) || lifespan_ms == 0)
        return;

    const int64_t deadline = clock_now() + (int64_t)(lifespan_ms + LONGEST_TICK_MS) * NS_PER_MS;
    while (wait_asleep(call, deadline))
        continue;
}

bool read_port_counter(struct call *call, const char *name, uint64_t *value)
{
    const struct verbs_session *session = call_session(call);
    char port[IBV_SYSFS_PATH_MAX + sizeof("/ports/255")];

    if (strchr(name, '/') || strcmp(name, "lifespan") == 0)
        return false;
    snprintf(port, sizeof(port), "%s/ports/%u", session->context->device->ibdev_path,
             session->port_num);
    if (!sysfs_number(value, "%s/hw_counters/%s", port, name))
        return sysfs_number(value, "%s/counters/%s", port, name);
    outlast_cache(call, port);
    return sysfs_number(value, "%s/hw_counters/%s", port, name);
}
