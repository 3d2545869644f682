/* What a library function's result says, by the convention in its signature. */
#include "drivers/sdk/call.h"
#include "drivers/sdk/library.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

bool library_failed(const struct signature *signature, int64_t result)
{
    switch (signature->returns) {
    case RETURNS_POINTER:
        return result == 0;
    case RETURNS_ERRNO:
    case RETURNS_NEGATIVE_ERRNO:
    case RETURNS_STATUS:
        return result != 0;
    case RETURNS_COUNT:
    case RETURNS_COUNT_OR_ERRNO:
        return result < 0;
    default:
        return false;
    }
}

static bool is_in_errno(enum returns returns, int64_t result)
{
    if (returns == RETURNS_ERRNO || returns == RETURNS_COUNT_OR_ERRNO)
        return result == -1;
    return returns == RETURNS_POINTER || returns == RETURNS_STATUS;
}

int library_error(const struct signature *signature, int64_t result)
{
    if (!library_failed(signature, result))
        return 0;
    if (is_in_errno(signature->returns, result))
        return errno;
    if (result < -INT_MAX || (result > 0 && signature->returns != RETURNS_ERRNO))
        return 0;
    return abs((int)result);
}

static bool judge(struct call *call, const struct signature *signature, int64_t result,
                  bool (*report)(struct call *call, int error, const char *format, ...))
{
    const int error = library_error(signature, result);

    if (!library_failed(signature, result))
        return true;
    if (!error && !is_in_errno(signature->returns, result))
        return call_fail(call, "%s returned %" PRId64 ", neither 0 nor a negative error",
                         signature->function, result);
    return report(call, error, "%s", signature->function);
}

bool library_called(struct call *call, const struct signature *signature, int64_t result)
{
    return judge(call, signature, result, call_errno);
}

bool library_created(struct call *call, const struct signature *signature, int64_t result)
{
    return judge(call, signature, result, call_create_errno);
}
