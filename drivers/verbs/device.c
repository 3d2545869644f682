/* Querying a device and its ports. */
#include "drivers/verbs/device.h"

#include "drivers/sdk/base.h"
#include "drivers/verbs/gid.h"
#include "drivers/verbs/machine.h"
#include "drivers/verbs/modules.h"

#include <endian.h>
#include <sys/utsname.h>

#define CAP(name) CONSTANT(IBV_DEVICE_, name)
static CONSTANT_SET(device_caps, CAP(RESIZE_MAX_WR), CAP(BAD_PKEY_CNTR), CAP(BAD_QKEY_CNTR),
                    CAP(RAW_MULTI), CAP(AUTO_PATH_MIG), CAP(CHANGE_PHY_PORT),
                    CAP(UD_AV_PORT_ENFORCE), CAP(CURR_QP_STATE_MOD), CAP(SHUTDOWN_PORT),
                    CAP(INIT_TYPE), CAP(PORT_ACTIVE_EVENT), CAP(SYS_IMAGE_GUID),
                    CAP(RC_RNR_NAK_GEN), CAP(SRQ_RESIZE), CAP(N_NOTIFY_CQ), CAP(MEM_WINDOW),
                    CAP(UD_IP_CSUM), CAP(XRC), CAP(MEM_MGT_EXTENSIONS), CAP(MEM_WINDOW_TYPE_2A),
                    CAP(MEM_WINDOW_TYPE_2B), CAP(RC_IP_CSUM), CAP(RAW_IP_CSUM),
                    CAP(MANAGED_FLOW_STEERING), CAP(RAW_SCATTER_FCS), CAP(PCI_WRITE_END_PADDING),
                    {"atomic_write", "IB_UVERBS_DEVICE_ATOMIC_WRITE", UINT64_C(1) << 40});

static CONSTANT_SET(atomic_caps, CONSTANT(IBV_ATOMIC_, NONE), CONSTANT(IBV_ATOMIC_, HCA),
                    CONSTANT(IBV_ATOMIC_, GLOB));

static CONSTANT_SET(odp_general_caps, CONSTANT(IBV_ODP_, SUPPORT),
                    CONSTANT(IBV_ODP_, SUPPORT_IMPLICIT));

#define ODP(name) CONSTANT(IBV_ODP_SUPPORT_, name)
static CONSTANT_SET(odp_caps, ODP(SEND), ODP(RECV), ODP(WRITE), ODP(READ), ODP(ATOMIC),
                    ODP(SRQ_RECV));

#define RAW(name) CONSTANT(IBV_RAW_PACKET_CAP_, name)
static CONSTANT_SET(raw_packet_caps, RAW(CVLAN_STRIPPING), RAW(SCATTER_FCS), RAW(IP_CSUM),
                    RAW(DELAY_DROP));

#define NODE(name) CONSTANT(IBV_NODE_, name)
static CONSTANT_SET(node_types, NODE(CA), NODE(SWITCH), NODE(ROUTER), NODE(RNIC), NODE(USNIC),
                    NODE(USNIC_UDP), NODE(UNSPECIFIED));

#define TRANSPORT(name) CONSTANT(IBV_TRANSPORT_, name)
static CONSTANT_SET(transport_types, TRANSPORT(IB), TRANSPORT(IWARP), TRANSPORT(USNIC),
                    TRANSPORT(USNIC_UDP), TRANSPORT(UNSPECIFIED));

#define PORT(name) CONSTANT(IBV_PORT_, name)
static CONSTANT_SET(port_states, PORT(NOP), PORT(DOWN), PORT(INIT), PORT(ARMED), PORT(ACTIVE),
                    PORT(ACTIVE_DEFER));

static CONSTANT_SET(port_caps, PORT(SM), PORT(NOTICE_SUP), PORT(TRAP_SUP), PORT(OPT_IPD_SUP),
                    PORT(AUTO_MIGR_SUP), PORT(SL_MAP_SUP), PORT(MKEY_NVRAM), PORT(PKEY_NVRAM),
                    PORT(LED_INFO_SUP), PORT(SYS_IMAGE_GUID_SUP), PORT(PKEY_SW_EXT_PORT_TRAP_SUP),
                    PORT(EXTENDED_SPEEDS_SUP), PORT(CAP_MASK2_SUP), PORT(CM_SUP),
                    PORT(SNMP_TUNNEL_SUP), PORT(REINIT_SUP), PORT(DEVICE_MGMT_SUP),
                    PORT(VENDOR_CLASS_SUP), PORT(DR_NOTICE_SUP), PORT(CAP_MASK_NOTICE_SUP),
                    PORT(BOOT_MGMT_SUP), PORT(LINK_LATENCY_SUP), PORT(CLIENT_REG_SUP),
                    PORT(IP_BASED_GIDS));

static CONSTANT_SET(port_flags, CONSTANT(IBV_QPF_, GRH_REQUIRED));

static CONSTANT_SET(link_layers, CONSTANT(IBV_LINK_LAYER_, UNSPECIFIED),
                    CONSTANT(IBV_LINK_LAYER_, INFINIBAND), CONSTANT(IBV_LINK_LAYER_, ETHERNET));

static CONSTANT_SET(fork_states, CONSTANT(IBV_FORK_, DISABLED), CONSTANT(IBV_FORK_, ENABLED),
                    CONSTANT(IBV_FORK_, UNNEEDED));

/* The extended struct begins with the plain one, so the plain rows fit both. */
#define IN_DEVICE(member) AT(struct ibv_device_attr, member)
#define LIMIT(member, help) F_INTEGER(#member, help, IN_DEVICE(member), .is_signed = true)
#define DEVICE(member, help) F_INTEGER(#member, help, IN_DEVICE(member))
#define DEVICE_ROWS                                                                                \
    F_TEXT("fw_ver", "The firmware's version", IN_DEVICE(fw_ver)),                                 \
        F_INTEGER("node_guid", "The node's GUID, in host order", .hex = true),                     \
        F_INTEGER("sys_image_guid", "The system image's GUID, in host order", .hex = true),        \
        DEVICE(max_mr_size, "The largest region"),                                                 \
        DEVICE(page_size_cap, "The page sizes it takes"),                                          \
        DEVICE(vendor_id, "The vendor's IEEE id"), DEVICE(vendor_part_id, "The vendor's part id"), \
        DEVICE(hw_ver, "The hardware's version"), LIMIT(max_qp, "The most queue pairs"),           \
        LIMIT(max_qp_wr, "The most requests in a work queue"),                                     \
        F_FLAGS("device_cap_flags", device_caps, "Its capabilities", IN_DEVICE(device_cap_flags)), \
        LIMIT(max_sge, "The most scatter-gather entries in a request"),                            \
        LIMIT(max_sge_rd, "The most scatter entries in a read"),                                   \
        LIMIT(max_cq, "The most completion queues"), LIMIT(max_cqe, "The most entries in one"),    \
        LIMIT(max_mr, "The most regions"), LIMIT(max_pd, "The most protection domains"),           \
        LIMIT(max_qp_rd_atom, "The most reads and atomics that a queue pair answers at once"),     \
        LIMIT(max_ee_rd_atom, "The same for an end-to-end context"),                               \
        LIMIT(max_res_rd_atom, "The same for the whole device"),                                   \
        LIMIT(max_qp_init_rd_atom, "The most reads and atomics that a queue pair starts at once"), \
        LIMIT(max_ee_init_rd_atom, "The same for an end-to-end context"),                          \
        F_ENUM("atomic_cap", atomic_caps, "How far atomics are atomic", IN_DEVICE(atomic_cap)),    \
        LIMIT(max_ee, "The most end-to-end contexts"), LIMIT(max_rdd, "The most RD domains"),      \
        LIMIT(max_mw, "The most windows"),                                                         \
        LIMIT(max_raw_ipv6_qp, "The most raw IPv6 queue pairs"),                                   \
        LIMIT(max_raw_ethy_qp, "The most raw Ethertype queue pairs"),                              \
        LIMIT(max_mcast_grp, "The most multicast groups"),                                         \
        LIMIT(max_mcast_qp_attach, "The most queue pairs in one group"),                           \
        LIMIT(max_total_mcast_qp_attach, "The most queue pairs in all groups"),                    \
        LIMIT(max_ah, "The most address handles"), LIMIT(max_fmr, "The most fast regions"),        \
        LIMIT(max_map_per_fmr, "The most mappings of one"),                                        \
        LIMIT(max_srq, "The most shared receive queues"),                                          \
        LIMIT(max_srq_wr, "The most requests in one"),                                             \
        LIMIT(max_srq_sge, "The most scatter entries in each"),                                    \
        DEVICE(max_pkeys, "The most P_Keys"),                                                      \
        DEVICE(local_ca_ack_delay, "Its delay before an ACK"), DEVICE(phys_port_cnt, "Its ports")

#define IN_EXTENDED(member) AT(struct ibv_device_attr_ex, member)
#define EXTENDED(name, member, help) F_INTEGER(name, help, IN_EXTENDED(member))
#define ODP_ROW(name, member, help) F_FLAGS(name, odp_caps, help, IN_EXTENDED(member))
#define EXTENDED_ROWS                                                                              \
    F_FLAGS("general_caps", odp_general_caps, "Whether it pages on demand",                        \
            IN_EXTENDED(odp_caps.general_caps)),                                                   \
        ODP_ROW("rc_odp_caps", odp_caps.per_transport_caps.rc_odp_caps, "What may fault on RC"),   \
        ODP_ROW("uc_odp_caps", odp_caps.per_transport_caps.uc_odp_caps, "What may fault on UC"),   \
        ODP_ROW("ud_odp_caps", odp_caps.per_transport_caps.ud_odp_caps, "What may fault on UD"),   \
        ODP_ROW("xrc_odp_caps", xrc_odp_caps, "What may fault on XRC"),                            \
        EXTENDED("completion_timestamp_mask", completion_timestamp_mask,                           \
                 "A timestamp's valid bits"),                                                      \
        EXTENDED("hca_core_clock", hca_core_clock, "Its clock, in kHz"),                           \
        F_FLAGS("device_cap_flags_ex", device_caps, "All its capabilities",                        \
                IN_EXTENDED(device_cap_flags_ex)),                                                 \
        EXTENDED("max_tso", tso_caps.max_tso, "The largest payload that it segments"),             \
        EXTENDED("max_wq_type_rq", max_wq_type_rq, "The most receive work queues"),                \
        EXTENDED("qp_rate_limit_min", packet_pacing_caps.qp_rate_limit_min, "In kbit/s"),          \
        EXTENDED("qp_rate_limit_max", packet_pacing_caps.qp_rate_limit_max, "In kbit/s"),          \
        F_FLAGS("raw_packet_caps", raw_packet_caps, "Its raw packet offloads",                     \
                IN_EXTENDED(raw_packet_caps)),                                                     \
        EXTENDED("max_num_tags", tm_caps.max_num_tags, "The most tags that an SRQ matches"),       \
        EXTENDED("max_cq_count", cq_mod_caps.max_cq_count, "The most completions to one event"),   \
        EXTENDED("max_cq_period", cq_mod_caps.max_cq_period,                                       \
                 "The longest delay of an event, in us"),                                          \
        EXTENDED("max_dm_size", max_dm_size, "The bytes of device memory"),                        \
        EXTENDED("phys_port_cnt_ex", phys_port_cnt_ex, "Its ports, also beyond 255")

#define IN_PORT(member) AT(struct ibv_port_attr, member)
#define PORT_ROW(member, help) F_INTEGER(#member, help, IN_PORT(member))
#define PORT_ROWS                                                                                  \
    F_ENUM("state", port_states, "The logical state", IN_PORT(state)),                             \
        F_ENUM("max_mtu", mtus, "The largest MTU", IN_PORT(max_mtu)),                              \
        F_ENUM("active_mtu", mtus, "The MTU in use", IN_PORT(active_mtu)),                         \
        PORT_ROW(gid_tbl_len, "The length of the GID table"),                                      \
        F_FLAGS("port_cap_flags", port_caps, "Its capabilities", IN_PORT(port_cap_flags)),         \
        PORT_ROW(max_msg_sz, "The largest message"),                                               \
        PORT_ROW(bad_pkey_cntr, "Packets with a bad P_Key"),                                       \
        PORT_ROW(qkey_viol_cntr, "Packets with a bad Q_Key"),                                      \
        PORT_ROW(pkey_tbl_len, "The length of the P_Key table"), PORT_ROW(lid, "Its base LID"),    \
        PORT_ROW(sm_lid, "The subnet manager's LID"), PORT_ROW(lmc, "Its LID mask count"),         \
        PORT_ROW(max_vl_num, "Its virtual lanes"),                                                 \
        PORT_ROW(sm_sl, "The subnet manager's service level"),                                     \
        PORT_ROW(subnet_timeout, "The subnet's delay"),                                            \
        PORT_ROW(init_type_reply, "How the subnet manager set it up"),                             \
        PORT_ROW(active_width, "The link's width, encoded"),                                       \
        PORT_ROW(active_speed, "The link's speed, encoded"),                                       \
        PORT_ROW(phys_state, "The physical state; 5 is up"),                                       \
        F_ENUM("link_layer", link_layers, "The link layer", IN_PORT(link_layer)),                  \
        F_FLAGS("flags", port_flags, "What it requires", IN_PORT(flags)),                          \
        PORT_ROW(port_cap_flags2, "More capabilities")

static const struct field device_results[] = {DEVICE_ROWS, {0}};
static const struct field extended_results[] = {DEVICE_ROWS, EXTENDED_ROWS, {0}};
static const struct field port_results[] = {PORT_ROWS, {0}};

static const struct field device_facts[] = {
    F_TEXT("name", "The device's name"),
    F_TEXT("driver", "Its kernel driver, such as rxe or mlx5"),
    F_ENUM("node_type", node_types, "What kind of node it is"),
    F_ENUM("transport_type", transport_types, "InfiniBand, which includes RoCE, or another"),
    F_INTEGER("num_comp_vectors", "Its completion vectors"),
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
    PORT_ROWS,
    {0},
};

const struct field verbs_facts[] = {
    F_VERSION("library", "The release of rdma-core"),
    F_RECORD("device", device_facts, "What ibv_query_device_ex gives, and more"),
    F_RECORD("port", port_facts, "What ibv_query_port gives, and more"),
    {0},
};

static void put_device(struct record *record, const struct ibv_device_attr_ex *attr)
{
    record_from_struct(record, attr);
    record_put_u64(record, "node_guid", be64toh(attr->orig_attr.node_guid));
    record_put_u64(record, "sys_image_guid", be64toh(attr->orig_attr.sys_image_guid));
}

static void put_device_facts(struct record *facts, const struct verbs_session *session,
                             const char *driver)
{
    const struct ibv_device *device = session->context->device;

    put_device(facts, &session->device);
    record_put_text(facts, "name", device->name);
    record_put_text(facts, "driver", driver);
    record_put_u64(facts, "node_type", device->node_type);
    record_put_u64(facts, "transport_type", device->transport_type);
    record_put_u64(facts, "num_comp_vectors", session->context->num_comp_vectors);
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
}

char *describe_target(struct call *call, struct record *facts)
{
    const struct verbs_session *session = call_session(call);
    const char *driver = device_driver(session->context->device);
    const char *firmware = session->device.orig_attr.fw_ver;
    struct utsname system;

    record_put_text(facts, "library", library_version());
    put_device_facts(record_put_child(facts, "device"), session, driver);
    put_port_facts(record_put_child(facts, "port"), session);
    uname(&system);
    return xasprintf("driver %s, firmware %.64s, GID %u, kernel %.*s, libibverbs %s", driver,
                     firmware[0] ? firmware : "unknown", session->gid.gid_index,
                     (int)strspn(system.release, "0123456789."), system.release, library_version());
}

static const struct field context_args[] = {CONTEXT_ROW, {0}};

static bool query_device(struct call *call)
{
    struct ibv_context *context = call_context(call);
    struct ibv_device_attr_ex attr;

    POISON(attr);
    if (!verbs_returned(call, CLEAN(ibv_query_device(context, &attr.orig_attr)), "ibv_query_device",
                        "%p", (void *)context))
        return false;
    put_device(call_result(call), &attr);
    return true;
}

static const struct field query_device_ex_args[] = {
    CONTEXT_ROW,
    F_INTEGER("comp_mask", "The input's mask; no bit is defined", .width = 4),
    {0},
};

static bool query_device_ex(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const struct ibv_query_device_ex_input input = {record_u64(call_args(call), "comp_mask")};
    struct ibv_device_attr_ex attr;

    POISON(attr);
    if (!verbs_returned(call, CLEAN(ibv_query_device_ex(context, &input, &attr)),
                        "ibv_query_device_ex", "%p", (void *)context))
        return false;
    put_device(call_result(call), &attr);
    return true;
}

static const struct field query_port_args[] = {
    F_INTEGER("port_num", "The port; by default the target's", .width = 1),
    CONTEXT_ROW,
    {0},
};

static bool query_port(struct call *call)
{
    const struct verbs_session *session = call_session(call);
    struct ibv_context *context = call_context(call);
    const uint8_t port_num = record_u64_or(call_args(call), "port_num", session->port_num);
    struct ibv_port_attr attr;

    POISON(attr);
    if (!verbs_returned(call, CLEAN(ibv_query_port(context, port_num, &attr)), "ibv_query_port",
                        "%p, %u", (void *)context, port_num))
        return false;
    record_from_struct(call_result(call), &attr);
    return true;
}

static const struct field clock_results[] = {
    F_INTEGER("raw_clock", "The device's clock, in its own cycles"),
    {0},
};

static bool query_rt_values_ex(struct call *call)
{
    struct ibv_context *context = call_context(call);
    struct ibv_values_ex values;

    POISON(values);
    values.comp_mask = IBV_VALUES_MASK_RAW_CLOCK;
    if (!verbs_returned(call, CLEAN(ibv_query_rt_values_ex(context, &values)),
                        "ibv_query_rt_values_ex", "%p", (void *)context))
        return false;
    record_put_u64(call_result(call), "raw_clock",
                   (uint64_t)values.raw_clock.tv_sec * NS_PER_S + values.raw_clock.tv_nsec);
    return true;
}

static const struct field list_results[] = {
    F_INTEGER("num_devices", "How many devices the library counted"),
    F_TEXT("names", "Those in its list", .list = true),
    {0},
};

static bool get_device_list(struct call *call)
{
    int count;

    POISON(count);
    struct ibv_device **list = CLEAN(ibv_get_device_list(&count));
    TRACE("ibv_get_device_list() = %p, %d devices", (void *)list, count);
    if (!list)
        return call_errno(call, errno, "ibv_get_device_list");
    record_put_u64(call_result(call), "num_devices", count);
    for (struct ibv_device **device = list; *device; device++)
        record_put_text(call_result(call), "names", ibv_get_device_name(*device));
    ibv_free_device_list(list);
    return true;
}

static const struct field guid_results[] = {
    F_INTEGER("guid", "The GUID, in host order", .hex = true),
    {0},
};

static bool get_device_guid(struct call *call)
{
    struct ibv_device *device = call_context(call)->device;
    const uint64_t guid = be64toh(ibv_get_device_guid(device));

    TRACE("ibv_get_device_guid(%s) = %#llx", device->name, (unsigned long long)guid);
    record_put_u64(call_result(call), "guid", guid);
    return true;
}

static const struct field index_results[] = {
    F_INTEGER("index", "The kernel's index, or -1 if it has none", .is_signed = true),
    {0},
};

static bool get_device_index(struct call *call)
{
    struct ibv_device *device = call_context(call)->device;
    const int index = ibv_get_device_index(device);

    TRACE("ibv_get_device_index(%s) = %d", device->name, index);
    record_put_u64(call_result(call), "index", index);
    return true;
}

static const struct field fork_results[] = {
    F_ENUM("fork_status", fork_states, "Whether regions are safe from fork"),
    {0},
};

static bool is_fork_initialized(struct call *call)
{
    const enum ibv_fork_status status = ibv_is_fork_initialized();

    TRACE("ibv_is_fork_initialized() = %d", status);
    record_put_u64(call_result(call), "fork_status", status);
    return true;
}

static const struct operation operations[] = {
    {"query_device", "Reads the device's attributes", context_args, device_results, query_device},
    {"query_device_ex", "Reads the device's extended attributes", query_device_ex_args,
     extended_results, query_device_ex},
    {"query_port", "Reads a port's attributes", query_port_args, port_results, query_port},
    {"query_rt_values_ex", "Reads the device's clock", context_args, clock_results,
     query_rt_values_ex},
    {"get_device_list", "Lists the devices", context_args, list_results, get_device_list},
    {"get_device_guid", "Gives the device's GUID", context_args, guid_results, get_device_guid},
    {"get_device_index", "Gives the device's index", context_args, index_results, get_device_index},
    {"is_fork_initialized", "Says how fork is handled; set RDMAV_FORK_SAFE in `env` to enable it",
     context_args, fork_results, is_fork_initialized},
    {0},
};

const struct module device_module = {.operations = operations};
