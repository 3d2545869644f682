/* The attributes of a device and of a port, as results and facts. */
#ifndef RDMASPEC_VERBS_DEVICE_ATTRIBUTES_H
#define RDMASPEC_VERBS_DEVICE_ATTRIBUTES_H

#include "drivers/verbs/common/constants.h"

/* Bits of device_cap_flags_ex that only the kernel's headers name. */
#define DEVICE_FLUSH_GLOBAL (UINT64_C(1) << 38)
#define DEVICE_FLUSH_PERSISTENT (UINT64_C(1) << 39)
#define DEVICE_ATOMIC_WRITE (UINT64_C(1) << 40)

extern const struct constant_set atomic_caps;
extern const struct constant_set device_caps;
extern const struct constant_set link_layers;
extern const struct constant_set odp_caps;
extern const struct constant_set odp_general_caps;
extern const struct constant_set port_caps;
extern const struct constant_set port_flags;
extern const struct constant_set port_states;
extern const struct constant_set raw_packet_caps;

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

/* Puts DEVICE_ROWS, and EXTENDED_ROWS if the record has them. */
void record_put_device(struct record *record, const struct ibv_device_attr_ex *attr);

DECLARE_SIGNATURE(ibv_query_port);

#endif
