/* Only members that both libfabric 1 and 2 use. The driver sets no others. */
#include "drivers/fabric/device/layouts.h"

#include <sys/socket.h>

const struct c_struct tx_attr_layout =
    LAYOUT(struct fi_tx_attr, FLAGS_OF(struct fi_tx_attr, caps, capabilities),
           FLAGS_OF(struct fi_tx_attr, mode, modes),
           FLAGS_OF(struct fi_tx_attr, op_flags, operation_flags),
           FLAGS_OF(struct fi_tx_attr, msg_order, message_orders),
           NUMBER_OF(struct fi_tx_attr, inject_size), NUMBER_OF(struct fi_tx_attr, size),
           NUMBER_OF(struct fi_tx_attr, iov_limit), NUMBER_OF(struct fi_tx_attr, rma_iov_limit),
           NUMBER_OF(struct fi_tx_attr, tclass));

const struct c_struct rx_attr_layout =
    LAYOUT(struct fi_rx_attr, FLAGS_OF(struct fi_rx_attr, caps, capabilities),
           FLAGS_OF(struct fi_rx_attr, mode, modes),
           FLAGS_OF(struct fi_rx_attr, op_flags, operation_flags),
           FLAGS_OF(struct fi_rx_attr, msg_order, message_orders),
           NUMBER_OF(struct fi_rx_attr, size), NUMBER_OF(struct fi_rx_attr, iov_limit));

static const struct constant count_list[] = {CONSTANT(FI_, SHARED_CONTEXT), {0}};
static const struct constant_set context_counts = {"ctx_cnt", count_list};

static const struct c_struct ep_attr_layout = LAYOUT(
    struct fi_ep_attr, ENUM_OF(struct fi_ep_attr, type, ep_types),
    NUMBER_OF(struct fi_ep_attr, protocol), NUMBER_OF(struct fi_ep_attr, protocol_version),
    NUMBER_OF(struct fi_ep_attr, max_msg_size), NUMBER_OF(struct fi_ep_attr, msg_prefix_size),
    NUMBER_OF(struct fi_ep_attr, max_order_raw_size),
    NUMBER_OF(struct fi_ep_attr, max_order_war_size),
    NUMBER_OF(struct fi_ep_attr, max_order_waw_size),
    MEMBER(struct fi_ep_attr, mem_tag_format, C_HEX),
    ENUM_OF(struct fi_ep_attr, tx_ctx_cnt, context_counts),
    ENUM_OF(struct fi_ep_attr, rx_ctx_cnt, context_counts));

static const struct c_struct domain_attr_layout = LAYOUT(
    struct fi_domain_attr, MEMBER(struct fi_domain_attr, name, C_TEXT),
    ENUM_OF(struct fi_domain_attr, threading, threading_models),
    ENUM_OF(struct fi_domain_attr, control_progress, progress_models),
    ENUM_OF(struct fi_domain_attr, data_progress, progress_models),
    ENUM_OF(struct fi_domain_attr, resource_mgmt, resource_models),
    ENUM_OF(struct fi_domain_attr, av_type, av_types),
    FLAGS_OF(struct fi_domain_attr, mr_mode, mr_modes),
    NUMBER_OF(struct fi_domain_attr, mr_key_size), NUMBER_OF(struct fi_domain_attr, cq_data_size),
    NUMBER_OF(struct fi_domain_attr, cq_cnt), NUMBER_OF(struct fi_domain_attr, ep_cnt),
    NUMBER_OF(struct fi_domain_attr, tx_ctx_cnt), NUMBER_OF(struct fi_domain_attr, rx_ctx_cnt),
    NUMBER_OF(struct fi_domain_attr, max_ep_tx_ctx),
    NUMBER_OF(struct fi_domain_attr, max_ep_rx_ctx),
    NUMBER_OF(struct fi_domain_attr, max_ep_stx_ctx),
    NUMBER_OF(struct fi_domain_attr, max_ep_srx_ctx), NUMBER_OF(struct fi_domain_attr, cntr_cnt),
    NUMBER_OF(struct fi_domain_attr, mr_iov_limit),
    FLAGS_OF(struct fi_domain_attr, caps, capabilities),
    FLAGS_OF(struct fi_domain_attr, mode, modes), NUMBER_OF(struct fi_domain_attr, max_err_data),
    NUMBER_OF(struct fi_domain_attr, mr_cnt));

const struct c_struct fabric_attr_layout =
    LAYOUT(struct fi_fabric_attr, MEMBER(struct fi_fabric_attr, name, C_TEXT),
           MEMBER(struct fi_fabric_attr, prov_name, C_TEXT),
           MEMBER(struct fi_fabric_attr, prov_version, C_HEX),
           MEMBER(struct fi_fabric_attr, api_version, C_HEX));

enum c_form address_form(uint32_t addr_format)
{
    if (addr_format == FI_SOCKADDR || addr_format == FI_SOCKADDR_IN ||
        addr_format == FI_SOCKADDR_IN6)
        return C_SOCKADDR;
    return addr_format == FI_ADDR_STR ? C_CHARS : C_BYTES;
}

static bool has_socket_addresses(const void *info)
{
    return address_form(((const struct fi_info *)info)->addr_format) == C_SOCKADDR;
}

static bool has_text_addresses(const void *info)
{
    return address_form(((const struct fi_info *)info)->addr_format) == C_CHARS;
}

static bool has_opaque_addresses(const void *info)
{
    return address_form(((const struct fi_info *)info)->addr_format) == C_BYTES;
}

/* clang-format off */
#define ADDRESS_OF(member)                                                                         \
    MEMBER(struct fi_info, member, C_SOCKADDR, TO(struct sockaddr), .when = has_socket_addresses), \
    MEMBER(struct fi_info, member, C_CHARS, TO(char), .count = #member "len",                      \
           .when = has_text_addresses),                                                            \
    MEMBER(struct fi_info, member, C_BYTES, TO(char), .count = #member "len",                      \
           .when = has_opaque_addresses)
/* clang-format on */
#define ATTR_OF(member)                                                                            \
    MEMBER(struct fi_info, member, C_STRUCT, TO(struct fi_##member), .layout = &member##_layout)

/* Not linked: a list has dozens of entries, and the one that is chosen shows when it is used. */
const struct c_struct info_layout = LAYOUT(
    struct fi_info, FLAGS_OF(struct fi_info, caps, capabilities),
    FLAGS_OF(struct fi_info, mode, modes), ENUM_OF(struct fi_info, addr_format, address_formats),
    NUMBER_OF(struct fi_info, src_addrlen), NUMBER_OF(struct fi_info, dest_addrlen),
    ADDRESS_OF(src_addr), ADDRESS_OF(dest_addr), MEMBER(struct fi_info, handle, C_POINTER),
    ATTR_OF(tx_attr), ATTR_OF(rx_attr), ATTR_OF(ep_attr), ATTR_OF(domain_attr),
    ATTR_OF(fabric_attr));

static const struct c_struct ep_summary =
    LAYOUT(struct fi_ep_attr, ENUM_OF(struct fi_ep_attr, type, ep_types));
static const struct c_struct domain_summary =
    LAYOUT(struct fi_domain_attr, MEMBER(struct fi_domain_attr, name, C_TEXT));

const struct c_struct info_summary =
    LAYOUT(struct fi_info,
           MEMBER(struct fi_info, ep_attr, C_STRUCT, TO(struct fi_ep_attr), .layout = &ep_summary),
           MEMBER(struct fi_info, domain_attr, C_STRUCT, TO(struct fi_domain_attr),
                  .layout = &domain_summary),
           ATTR_OF(fabric_attr));
