/* The device and port that a case runs on. */
#ifndef RDMASPEC_VERBS_DEVICE_SESSION_H
#define RDMASPEC_VERBS_DEVICE_SESSION_H

#include "drivers/verbs/common/verbs.h"

/* call_session() points to this. Each case opens the device anew. */
struct verbs_session {
    struct ibv_context *context;
    struct ibv_device_attr_ex device;
    struct ibv_port_attr port;
    struct ibv_gid_entry gid;
    uint8_t port_num;
    uint16_t pkey_index;
    uint8_t service_level;
    uint8_t traffic_class;
};

static inline bool is_iwarp(const struct verbs_session *session)
{
    return session->context->device->transport_type == IBV_TRANSPORT_IWARP;
}

bool session_begin(struct call *call);
bool session_end(struct call *call);

/* Opens a device, or reports why not. */
struct ibv_context *open_device(struct call *call, struct ibv_device *device);

#endif
