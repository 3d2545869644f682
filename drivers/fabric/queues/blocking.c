#include "drivers/fabric/queues/blocking.h"

#include <limits.h>

int timeout_ms(const struct call *call, const char *name)
{
    const double scale = call_settings(call)->time_scale;
    int64_t nanoseconds = record_time(call_args(call), name);
    if (scale > 0 && scale < 1)
        nanoseconds = (int64_t)((double)nanoseconds / scale);
    const int64_t milliseconds = (nanoseconds + NS_PER_MS - 1) / NS_PER_MS;
    return milliseconds > INT_MAX ? INT_MAX : (int)milliseconds;
}

void put_elapsed(struct call *call, int64_t start)
{
    record_put_real(call_result(call), "elapsed", (double)(clock_now() - start) / NS_PER_S);
}
