#include "drivers/verbs/device/attributes.h"

#include <endian.h>

#define CAP(name) CONSTANT(IBV_DEVICE_, name)
CONSTANT_SET(device_caps, CAP(RESIZE_MAX_WR), CAP(BAD_PKEY_CNTR), CAP(BAD_QKEY_CNTR),
             CAP(RAW_MULTI), CAP(AUTO_PATH_MIG), CAP(CHANGE_PHY_PORT), CAP(UD_AV_PORT_ENFORCE),
             CAP(CURR_QP_STATE_MOD), CAP(SHUTDOWN_PORT), CAP(INIT_TYPE), CAP(PORT_ACTIVE_EVENT),
             CAP(SYS_IMAGE_GUID), CAP(RC_RNR_NAK_GEN), CAP(SRQ_RESIZE), CAP(N_NOTIFY_CQ),
             CAP(MEM_WINDOW), CAP(UD_IP_CSUM), CAP(XRC), CAP(MEM_MGT_EXTENSIONS),
             CAP(MEM_WINDOW_TYPE_2A), CAP(MEM_WINDOW_TYPE_2B), CAP(RC_IP_CSUM), CAP(RAW_IP_CSUM),
             CAP(MANAGED_FLOW_STEERING), CAP(RAW_SCATTER_FCS), CAP(PCI_WRITE_END_PADDING),
             {"flush_global", "IB_UVERBS_DEVICE_FLUSH_GLOBAL", DEVICE_FLUSH_GLOBAL},
             {"flush_persistent", "IB_UVERBS_DEVICE_FLUSH_PERSISTENT", DEVICE_FLUSH_PERSISTENT},
             {"atomic_write", "IB_UVERBS_DEVICE_ATOMIC_WRITE", DEVICE_ATOMIC_WRITE});

CONSTANT_SET(atomic_caps, CONSTANT(IBV_ATOMIC_, NONE), CONSTANT(IBV_ATOMIC_, HCA),
             CONSTANT(IBV_ATOMIC_, GLOB));

CONSTANT_SET(odp_general_caps, CONSTANT(IBV_ODP_, SUPPORT), CONSTANT(IBV_ODP_, SUPPORT_IMPLICIT));

/* The last two are spelt out for older headers; their libraries pass the bits on all the same. */
#define ODP(name) CONSTANT(IBV_ODP_SUPPORT_, name)
CONSTANT_SET(odp_caps, ODP(SEND), ODP(RECV), ODP(WRITE), ODP(READ), ODP(ATOMIC), ODP(SRQ_RECV),
             {"flush", "IBV_ODP_SUPPORT_FLUSH", 1 << 6},
             {"atomic_write", "IBV_ODP_SUPPORT_ATOMIC_WRITE", 1 << 7});

#define RAW(name) CONSTANT(IBV_RAW_PACKET_CAP_, name)
CONSTANT_SET(raw_packet_caps, RAW(CVLAN_STRIPPING), RAW(SCATTER_FCS), RAW(IP_CSUM),
             RAW(DELAY_DROP));

#define PORT(name) CONSTANT(IBV_PORT_, name)
CONSTANT_SET(port_states, PORT(NOP), PORT(DOWN), PORT(INIT), PORT(ARMED), PORT(ACTIVE),
             PORT(ACTIVE_DEFER));

CONSTANT_SET(port_caps, PORT(SM), PORT(NOTICE_SUP), PORT(TRAP_SUP), PORT(OPT_IPD_SUP),
             PORT(AUTO_MIGR_SUP), PORT(SL_MAP_SUP), PORT(MKEY_NVRAM), PORT(PKEY_NVRAM),
             PORT(LED_INFO_SUP), PORT(SYS_IMAGE_GUID_SUP), PORT(PKEY_SW_EXT_PORT_TRAP_SUP),
             PORT(EXTENDED_SPEEDS_SUP), PORT(CAP_MASK2_SUP), PORT(CM_SUP), PORT(SNMP_TUNNEL_SUP),
             PORT(REINIT_SUP), PORT(DEVICE_MGMT_SUP), PORT(VENDOR_CLASS_SUP), PORT(DR_NOTICE_SUP),
             PORT(CAP_MASK_NOTICE_SUP), PORT(BOOT_MGMT_SUP), PORT(LINK_LATENCY_SUP),
             PORT(CLIENT_REG_SUP), PORT(IP_BASED_GIDS));

CONSTANT_SET(port_flags, CONSTANT(IBV_QPF_, GRH_REQUIRED));

CONSTANT_SET(link_layers, CONSTANT(IBV_LINK_LAYER_, UNSPECIFIED),
             CONSTANT(IBV_LINK_LAYER_, INFINIBAND), CONSTANT(IBV_LINK_LAYER_, ETHERNET));

#define PORT_MEMBER(...) MEMBER(struct ibv_port_attr, __VA_ARGS__)
static const struct c_struct port_layout = LAYOUT(
    struct ibv_port_attr, PORT_MEMBER(state, C_CONSTANT, .constants = &port_states),
    PORT_MEMBER(max_mtu, C_CONSTANT, .constants = &mtus),
    PORT_MEMBER(active_mtu, C_CONSTANT, .constants = &mtus), PORT_MEMBER(gid_tbl_len, C_SIGNED),
    PORT_MEMBER(port_cap_flags, C_FLAGS, .constants = &port_caps),
    PORT_MEMBER(max_msg_sz, C_UNSIGNED), PORT_MEMBER(bad_pkey_cntr, C_UNSIGNED),
    PORT_MEMBER(qkey_viol_cntr, C_UNSIGNED), PORT_MEMBER(pkey_tbl_len, C_UNSIGNED),
    PORT_MEMBER(lid, C_UNSIGNED), PORT_MEMBER(sm_lid, C_UNSIGNED), PORT_MEMBER(lmc, C_UNSIGNED),
    PORT_MEMBER(active_width, C_UNSIGNED), PORT_MEMBER(active_speed, C_UNSIGNED),
    PORT_MEMBER(phys_state, C_UNSIGNED),
    PORT_MEMBER(link_layer, C_CONSTANT, .constants = &link_layers),
    PORT_MEMBER(flags, C_FLAGS, .constants = &port_flags));

SIGNATURE(ibv_query_port, RETURNS_ERRNO,
          PARAMETERS(ARG_POINTER(context), ARG(port_num, C_UNSIGNED),
                     ARG_OUT(port_attr, struct ibv_port_attr, port_layout)));

void record_put_device(struct record *record, const struct ibv_device_attr_ex *attr)
{
    record_from_struct(record, attr);
    record_put_u64(record, "node_guid", be64toh(attr->orig_attr.node_guid));
    record_put_u64(record, "sys_image_guid", be64toh(attr->orig_attr.sys_image_guid));
}
