#include "drivers/verbs/device/facts.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/attributes.h"
#include "drivers/verbs/device/gid.h"
#include "drivers/verbs/device/netdev.h"
#include "drivers/verbs/device/session.h"
#include "drivers/verbs/device/software.h"

#define NODE(name) CONSTANT(IBV_NODE_, name)
static CONSTANT_SET(node_types, NODE(CA), NODE(SWITCH), NODE(ROUTER), NODE(RNIC), NODE(USNIC),
                    NODE(USNIC_UDP), NODE(UNSPECIFIED));

#define TRANSPORT(name) CONSTANT(IBV_TRANSPORT_, name)
static CONSTANT_SET(transport_types, TRANSPORT(IB), TRANSPORT(IWARP), TRANSPORT(USNIC),
                    TRANSPORT(USNIC_UDP), TRANSPORT(UNSPECIFIED));

static const struct field device_facts[] = {
    F_TEXT("name", "The device's name"),
    F_TEXT("driver", "Its kernel driver, such as rxe or mlx5"),
    F_ENUM("node_type", node_types, "What kind of node it is"),
    F_ENUM("transport_type", transport_types, "InfiniBand, which includes RoCE, or another"),
    F_INTEGER("num_comp_vectors", "Its completion vectors"),
    F_ENUM("qp_type", qp_types, "The first of rc, uc and ud that it has"),
    F_FLAGS("remote_access", access_flags, "The remote rights that its regions can have"),
    F_FLAGS("refused_access", access_flags, "Those, and mw_bind, that they cannot"),
    DEVICE_ROWS,
    EXTENDED_ROWS,
    {0},
};

static const struct field port_facts[] = {
    F_INTEGER("port_num", "The port's number"),
    F_TEXT("netdev", "Its network interface; empty if it has none"),
    F_TEXT("address", "Its IP address, for rdma_cm; empty if it has none"),
    F_TEXT("gid", "The GID in use"),
    F_INTEGER("gid_index", "That GID's index"),
    F_ENUM("gid_type", gid_types, "That GID's type"),
    F_INTEGER("pkey_index", "The index of the P_Key in use"),
    F_INTEGER("service_level", "The service level in use"),
    F_INTEGER("traffic_class", "The traffic class in use"),
    PORT_ROWS,
    {0},
};

const struct field verbs_facts[] = {
    F_VERSION("library", "The release of rdma-core"),
    F_RECORD("device", device_facts, "What ibv_query_device_ex gives, and more"),
    F_RECORD("port", port_facts, "What ibv_query_port gives, and more"),
    F_RECORD("features", feature_rows, "What the device has, for `needs`"),
    {0},
};

static void put_device_facts(struct record *facts, const struct verbs_session *session,
                             const char *driver, const struct refusals *refused)
{
    const unsigned int remote =
        IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC;
    const struct ibv_device *device = session->context->device;

    record_put_device(facts, &session->device);
    record_put_text(facts, "name", device->name);
    record_put_text(facts, "driver", driver);
    record_put_u64(facts, "node_type", device->node_type);
    record_put_u64(facts, "transport_type", device->transport_type);
    record_put_u64(facts, "num_comp_vectors", session->context->num_comp_vectors);
    record_put_u64(facts, "qp_type", best_qp_type(refused));
    record_put_u64(facts, "remote_access", remote & ~refused->access);
    record_put_u64(facts, "refused_access", refused->access);
}

static void put_port_facts(struct record *facts, const struct verbs_session *session)
{
    record_from_struct(facts, &session->port);
    record_put_u64(facts, "port_num", session->port_num);
    record_put_text(facts, "netdev",
                    port_netdev(session->context->device, session->port_num, &session->gid).name);
    record_put_text(facts, "address", port_ip_address(session).text);
    record_put_gid(facts, "gid", &session->gid.gid);
    record_put_u64(facts, "gid_index", session->gid.gid_index);
    record_put_u64(facts, "gid_type", session->gid.gid_type);
    record_put_u64(facts, "pkey_index", session->pkey_index);
    record_put_u64(facts, "service_level", session->service_level);
    record_put_u64(facts, "traffic_class", session->traffic_class);
}

char *put_facts(struct record *facts, const struct verbs_session *session,
                const struct refusals *refused)
{
    const char *driver = device_driver(session->context->device);
    const char *firmware = session->device.orig_attr.fw_ver;
    const struct kernel_version kernel = kernel_version();

    record_put_text(facts, "library", library_version());
    put_device_facts(record_put_child(facts, "device"), session, driver, refused);
    put_port_facts(record_put_child(facts, "port"), session);
    put_features(record_put_child(facts, "features"), session, refused);
    return xasprintf("driver %s, firmware %.64s, GID %u, kernel %.*s, libibverbs %s", driver,
                     firmware[0] ? firmware : "unknown", session->gid.gid_index,
                     (int)strspn(kernel.text, "0123456789."), kernel.text, library_version());
}
