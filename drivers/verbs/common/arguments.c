#include "drivers/verbs/common/arguments.h"

#include "drivers/sdk/wait.h"

#include <poll.h>

bool verbs_readable(struct call *call, int fd)
{
    const int64_t deadline = clock_now() + record_time(call_args(call), "within");
    struct pollfd watch = {.fd = fd, .events = POLLIN};

    while (poll(&watch, 1, 0) <= 0) {
        if (!wait_readable(call, fd, deadline))
            return false;
    }
    return true;
}

uint32_t arg_within(const struct record *args, const char *name, uint32_t wanted, int limit)
{
    const bool too_many = limit >= 0 && wanted > (uint32_t)limit;

    return record_u64_or(args, name, too_many ? (uint32_t)limit : wanted);
}
