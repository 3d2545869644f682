/* fi_info as specs see it, with its nested structs flattened, and the search for one. */
#ifndef RDMASPEC_FABRIC_DEVICE_INFO_H
#define RDMASPEC_FABRIC_DEVICE_INFO_H

#include "drivers/fabric/device/layouts.h"
#include "drivers/sdk/call.h"

#include <rdma/fabric.h>

/* Its pointers are unused. */
struct flat_info {
    struct fi_info info;
    struct fi_tx_attr tx;
    struct fi_rx_attr rx;
    struct fi_ep_attr ep;
    struct fi_domain_attr domain;
};

struct hints {
    struct flat_info wanted;
    uint64_t force_mode;
    int force_mr_mode;
    bool mode_given;
};

#define IN_INFO(member) AT(struct flat_info, member)

/* clang-format off */
#define INFO_ROWS                                                                                  \
    F_ENUM("ep_type", ep_types, "The endpoint type; by default the first of rdm, msg and dgram",   \
           IN_INFO(ep.type)),                                                                      \
    F_FLAGS("caps", capabilities, "Capabilities", IN_INFO(info.caps)),                             \
    F_FLAGS("mode", modes, "Mode bits; by default all are offered", IN_INFO(info.mode)),           \
    F_ENUM("addr_format", address_formats, "The format of addresses", IN_INFO(info.addr_format)),  \
    F_FLAGS("tx_caps", capabilities, "The transmit side's capabilities", IN_INFO(tx.caps)),        \
    F_FLAGS("rx_caps", capabilities, "The receive side's capabilities", IN_INFO(rx.caps)),         \
    F_FLAGS("op_flags", operation_flags,                                                           \
            "Default flags of operations; completion and multi_recv also reach the receive side",  \
            IN_INFO(tx.op_flags)),                                                                 \
    F_FLAGS("rx_op_flags", operation_flags, "Default flags of receives", IN_INFO(rx.op_flags)),    \
    F_FLAGS("msg_order", message_orders, "Ordering of messages", IN_INFO(tx.msg_order)),           \
    F_INTEGER("inject_size", "The longest message to inject", IN_INFO(tx.inject_size)),            \
    F_INTEGER("tx_size", "The depth of the transmit queue", IN_INFO(tx.size)),                     \
    F_INTEGER("rx_size", "The depth of the receive queue", IN_INFO(rx.size)),                      \
    F_INTEGER("tx_iov_limit", "Local segments in a transmit", IN_INFO(tx.iov_limit)),              \
    F_INTEGER("rx_iov_limit", "Segments in a receive", IN_INFO(rx.iov_limit)),                     \
    F_INTEGER("rma_iov_limit", "Remote segments in an operation", IN_INFO(tx.rma_iov_limit)),      \
    F_INTEGER("tclass", "The traffic class", IN_INFO(tx.tclass)),                                  \
    F_INTEGER("protocol", "The wire protocol", IN_INFO(ep.protocol)),                              \
    F_INTEGER("protocol_version", "Its version", IN_INFO(ep.protocol_version)),                    \
    F_INTEGER("max_msg_size", "The longest transfer", IN_INFO(ep.max_msg_size)),                   \
    F_INTEGER("msg_prefix_size", "Bytes before each message that belong to the provider",          \
              IN_INFO(ep.msg_prefix_size)),                                                        \
    F_INTEGER("max_order_raw_size", "The longest read that is ordered after a write",              \
              IN_INFO(ep.max_order_raw_size)),                                                     \
    F_INTEGER("max_order_war_size", "The longest write that is ordered after a read",              \
              IN_INFO(ep.max_order_war_size)),                                                     \
    F_INTEGER("max_order_waw_size", "The longest write that is ordered after a write",             \
              IN_INFO(ep.max_order_waw_size)),                                                     \
    F_INTEGER("mem_tag_format", "The tag bits in use", IN_INFO(ep.mem_tag_format), .hex = true),   \
    F_INTEGER("tx_ctx_cnt", "The endpoint's transmit contexts", IN_INFO(ep.tx_ctx_cnt)),           \
    F_INTEGER("rx_ctx_cnt", "The endpoint's receive contexts", IN_INFO(ep.rx_ctx_cnt)),            \
    F_ENUM("threading", threading_models, "The threading model", IN_INFO(domain.threading)),       \
    F_ENUM("control_progress", progress_models, "Who drives control operations",                   \
           IN_INFO(domain.control_progress)),                                                      \
    F_ENUM("data_progress", progress_models, "Who drives transfers",                               \
           IN_INFO(domain.data_progress)),                                                         \
    F_ENUM("resource_mgmt", resource_models, "Whether the provider guards against overruns",       \
           IN_INFO(domain.resource_mgmt)),                                                         \
    F_ENUM("av_type", av_types, "The type of address vectors", IN_INFO(domain.av_type)),           \
    F_FLAGS("mr_mode", mr_modes, "Registration modes; by default all are offered",                 \
            IN_INFO(domain.mr_mode)),                                                              \
    F_INTEGER("mr_key_size", "Bytes in a key", IN_INFO(domain.mr_key_size)),                       \
    F_INTEGER("cq_data_size", "Bytes of remote CQ data", IN_INFO(domain.cq_data_size)),            \
    F_INTEGER("cq_cnt", "Completion queues in a domain", IN_INFO(domain.cq_cnt)),                  \
    F_INTEGER("ep_cnt", "Endpoints in a domain", IN_INFO(domain.ep_cnt)),                          \
    F_INTEGER("cntr_cnt", "Counters in a domain", IN_INFO(domain.cntr_cnt)),                       \
    F_INTEGER("mr_cnt", "Regions in a domain", IN_INFO(domain.mr_cnt)),                            \
    F_INTEGER("max_ep_tx_ctx", "Transmit contexts in an endpoint", IN_INFO(domain.max_ep_tx_ctx)), \
    F_INTEGER("max_ep_rx_ctx", "Receive contexts in an endpoint", IN_INFO(domain.max_ep_rx_ctx)),  \
    F_INTEGER("max_ep_stx_ctx", "Endpoints that can share a transmit context",                     \
              IN_INFO(domain.max_ep_stx_ctx)),                                                     \
    F_INTEGER("max_ep_srx_ctx", "Endpoints that can share a receive context",                      \
              IN_INFO(domain.max_ep_srx_ctx)),                                                     \
    F_INTEGER("mr_iov_limit", "Segments in a region", IN_INFO(domain.mr_iov_limit)),               \
    F_INTEGER("max_err_data", "Bytes of error data", IN_INFO(domain.max_err_data)),                \
    F_FLAGS("domain_caps", capabilities, "The domain's capabilities", IN_INFO(domain.caps))

/* Arguments that hints_read reads. */
#define HINT_ROWS                                                                                  \
    INFO_ROWS,                                                                                     \
    F_FLAGS("force_mode", modes, "Mode bits to set though the provider does not ask for them"),    \
    F_FLAGS("force_mr_mode", mr_modes, "Registration modes to set in the same way")

/* Fields that info_describe gives. */
#define OFFER_ROWS                                                                                 \
    INFO_ROWS,                                                                                     \
    F_TEXT("prov_name", "The provider"),                                                           \
    F_VERSION("prov_version", "Its version"),                                                      \
    F_VERSION("api_version", "The version of the interface in use"),                               \
    F_TEXT("fabric_name", "The fabric"),                                                           \
    F_TEXT("domain_name", "The domain")
/* clang-format on */

extern const struct constant_set getinfo_flags;
DECLARE_SIGNATURE(fi_getinfo);
/* Of an fi_getinfo whose list the driver chooses from: the first entry may not be the one. */
extern const struct signature search_signature;

/* Starts with hints that ask for nothing and offer every mode. */
void hints_init(struct hints *hints);
/* The same for a passive endpoint. */
void hints_init_listener(struct hints *hints);
/* Adds what the arguments give. False if they give nothing. */
bool hints_read(struct hints *hints, const struct record *args);

/*
 * What the case's target offers for the hints, which the caller frees. The names narrow the search
 * unless they are NULL. NULL if there is nothing, and the call is then unsupported.
 */
struct fi_info *info_find(struct call *call, const struct hints *hints, const char *fabric_name,
                          const char *domain_name);
/* The same with no hints. */
struct fi_info *info_default(struct call *call, const char *fabric_name);
/* The same as info_find, but NULL is no failure of the call. */
struct fi_info *info_if_offered(struct call *call, const struct hints *hints,
                                const char *fabric_name);
/* These remember fi_getinfo's answers from one case to the next, until this is called. */
void info_forget_answers(void);

/* Like fi_dupinfo, but never NULL. */
struct fi_info *info_copy(const struct fi_info *info);
void info_free(struct fi_info *info);
void info_describe(const struct fi_info *info, struct record *fields);

const char *fabric_error_text(int error);
uint32_t library_version(void);
/* The older of the headers' and the library's. */
uint32_t api_version(void);

/* The hints as fi_getinfo takes them, for the case's provider. The caller frees them. */
struct fi_info *hints_to_info(const struct hints *hints, const char *provider);

#endif
