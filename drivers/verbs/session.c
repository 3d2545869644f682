#include "drivers/verbs/session.h"

#include "drivers/sdk/wait.h"
#include "drivers/verbs/gid.h"
#include "drivers/verbs/targets.h"

#include <poll.h>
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

struct ibv_context *open_device(struct call *call, struct ibv_device *device)
{
    struct ibv_context *context = CLEAN(ibv_open_device(device));

    TRACE("ibv_open_device(%s) = %p", device->name, (void *)context);
    if (!context)
        call_errno(call, errno, "ibv_open_device");
    return context;
}

static bool query_target(struct call *call, struct verbs_session *session)
{
    struct ibv_context *context = session->context;

    return verbs_returned(call, CLEAN(ibv_query_device_ex(context, NULL, &session->device)),
                          "ibv_query_device_ex", "%p", (void *)context) &&
           verbs_returned(call, CLEAN(ibv_query_port(context, session->port_num, &session->port)),
                          "ibv_query_port", "%p, %u", (void *)context, session->port_num);
}

static bool pick_gid(struct call *call, struct verbs_session *session)
{
    const uint32_t index = record_u64(driver_options(), "gid-index");

    if (!record_has(driver_options(), "gid-index")) {
        return gid_choose(session->context, session->port_num, &session->gid) ||
               call_fail(call, "%s has no usable GID: give its network interface an address",
                         call_target(call));
    }
    const int error =
        CLEAN(ibv_query_gid_ex(session->context, session->port_num, index, &session->gid, 0));
    TRACE("ibv_query_gid_ex(%p, %u, %u) = %d", (void *)session->context, session->port_num, index,
          error);
    return error == 0 || call_misuse(call, "--gid-index: %s has no GID %u (%s)", call_target(call),
                                     index, strerror(verbs_error(error)));
}

bool session_begin(struct call *call)
{
    struct verbs_session *session = call_session(call);
    struct ibv_device *device = target_device(call_target(call), &session->port_num);

    if (!device)
        return call_errno(call, ENODEV, "%s", call_target(call));
    session->context = open_device(call, device);
    if (!session->context || !query_target(call, session))
        return false;
    if (session->port.state != IBV_PORT_ACTIVE)
        return call_fail(call, "%s is not active: its state is %s", call_target(call),
                         ibv_port_state_str(session->port.state));
    return pick_gid(call, session);
}

bool session_end(struct call *call)
{
    struct verbs_session *session = call_session(call);
    struct ibv_context *context = session->context;

    session->context = NULL;
    return !context || verbs_returned(call, CLEAN(ibv_close_device(context)), "ibv_close_device",
                                      "%p", (void *)context);
}
