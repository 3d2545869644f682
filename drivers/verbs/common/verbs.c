#include "drivers/verbs/common/verbs.h"

#include <stdarg.h>
#include <stdlib.h>

int verbs_error(int returned)
{
    if (returned == -1)
        return errno;
    return abs(returned);
}

bool verbs_returned(struct call *call, int returned, const char *function, const char *format, ...)
{
    const int error = verbs_error(returned);

    if (tracing) {
        va_list values;
        va_start(values, format);
        char *arguments = xvasprintf(format, values);
        va_end(values);
        trace_line("%s(%s) = %d", function, arguments, returned);
        free(arguments);
    }
    return returned == 0 || call_errno(call, error, "%s", function);
}

bool verbs_created(struct call *call, const void *made, const char *function, const char *format,
                   ...)
{
    const int error = errno;

    if (tracing) {
        va_list values;
        va_start(values, format);
        char *arguments = xvasprintf(format, values);
        va_end(values);
        trace_line("%s(%s) = %p", function, arguments, made);
        free(arguments);
    }
    return made || call_create_errno(call, error, "%s", function);
}
