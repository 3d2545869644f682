#include "drivers/verbs/device/session.h"

#include "drivers/sdk/driver.h"
#include "drivers/verbs/device/gid.h"
#include "drivers/verbs/device/targets.h"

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
