#include "drivers/verbs/connect/flow.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/session.h"
#include "drivers/verbs/queues/qp.h"

#include <arpa/inet.h>
#include <netinet/ether.h>

struct flow_rule {
    struct ibv_flow_attr attr;
    struct ibv_flow_spec_eth eth;
};

#define TYPE(name) CONSTANT(IBV_FLOW_ATTR_, name)
static CONSTANT_SET(flow_types, TYPE(NORMAL), TYPE(ALL_DEFAULT), TYPE(MC_DEFAULT), TYPE(SNIFFER));
static CONSTANT_SET(flow_flags, CONSTANT(IBV_FLOW_ATTR_FLAGS_, DONT_TRAP),
                    CONSTANT(IBV_FLOW_ATTR_FLAGS_, EGRESS));

static CONSTANT_SET(spec_types, CONSTANT(IBV_FLOW_SPEC_, ETH));

static bool has_spec(const void *rule)
{
    return ((const struct flow_rule *)rule)->attr.num_of_specs > 0;
}

#define ATTR_MEMBER(...) MEMBER(struct ibv_flow_attr, __VA_ARGS__)
static const struct c_struct attr_layout =
    LAYOUT(struct ibv_flow_attr, ATTR_MEMBER(type, C_CONSTANT, .constants = &flow_types),
           ATTR_MEMBER(size, C_UNSIGNED), ATTR_MEMBER(priority, C_UNSIGNED),
           ATTR_MEMBER(num_of_specs, C_UNSIGNED), ATTR_MEMBER(port, C_UNSIGNED),
           ATTR_MEMBER(flags, C_FLAGS, .constants = &flow_flags));

static const struct c_struct filter_layout =
    LAYOUT(struct ibv_flow_eth_filter, MEMBER(struct ibv_flow_eth_filter, dst_mac, C_BYTES),
           MEMBER(struct ibv_flow_eth_filter, src_mac, C_BYTES),
           MEMBER(struct ibv_flow_eth_filter, ether_type, C_HEX, .big_endian = true));

#define ETH_MEMBER(...) MEMBER(struct ibv_flow_spec_eth, __VA_ARGS__)
static const struct c_struct eth_layout =
    LAYOUT(struct ibv_flow_spec_eth, ETH_MEMBER(type, C_CONSTANT, .constants = &spec_types),
           ETH_MEMBER(size, C_UNSIGNED), ETH_MEMBER(val, C_STRUCT, .layout = &filter_layout),
           ETH_MEMBER(mask, C_STRUCT, .layout = &filter_layout));

/* The library reads the specifications from behind the attributes. */
static const struct c_struct rule_layout =
    LAYOUT(struct flow_rule, MEMBER(struct flow_rule, attr, C_STRUCT, .layout = &attr_layout),
           MEMBER(struct flow_rule, eth, C_STRUCT, .layout = &eth_layout, .when = has_spec));

static SIGNATURE(ibv_create_flow, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(qp), ARG_IN(flow_attr, struct flow_rule, rule_layout)),
                 .result = {NEW_RESOURCE("flow")});
static SIGNATURE(ibv_destroy_flow, RETURNS_ERRNO, PARAMETERS(ARG_FREED(flow_id)));

static const struct field flow_args[] = {
    F_OBJECT("qp", "qp", "The queue pair that gets the packets", .required = true),
    F_ENUM("flow_type", flow_types, "Which packets", AT(struct flow_rule, attr.type)),
    F_INTEGER("priority", "Lower ones match first", AT(struct flow_rule, attr.priority)),
    F_FLAGS("flags", flow_flags, "How it matches", AT(struct flow_rule, attr.flags)),
    F_TEXT("dst_mac", "The destination address to match, such as 02:00:00:00:00:01"),
    F_TEXT("src_mac", "The source address to match"),
    F_INTEGER("ether_type", "The Ethertype to match, in host order", .width = 2, .hex = true),
    {0},
};

static bool match_mac(struct call *call, const char *name, uint8_t *value, uint8_t *mask)
{
    const char *text = record_text(call_args(call), name);
    struct ether_addr mac;

    if (!text)
        return true;
    if (!ether_aton_r(text, &mac))
        return call_misuse(call, "%s: '%s' is not an Ethernet address", name, text);
    memcpy(value, &mac, ETH_ALEN);
    memset(mask, 0xff, ETH_ALEN);
    return true;
}

static bool match_ethernet(struct call *call, struct flow_rule *rule)
{
    struct ibv_flow_spec_eth *eth = &rule->eth;

    rule->attr.num_of_specs = 1;
    rule->attr.size = sizeof(*rule);
    eth->type = IBV_FLOW_SPEC_ETH;
    eth->size = sizeof(*eth);
    eth->val.ether_type = htons(record_u64(call_args(call), "ether_type"));
    eth->mask.ether_type = record_has(call_args(call), "ether_type") ? UINT16_MAX : 0;
    return match_mac(call, "dst_mac", eth->val.dst_mac, eth->mask.dst_mac) &&
           match_mac(call, "src_mac", eth->val.src_mac, eth->mask.src_mac);
}

static bool flow_create(struct call *call, struct object *object)
{
    const struct verbs_session *session = call_session(call);
    struct ibv_flow **flow = object->data;
    struct ibv_qp *qp = call_qp(call)->qp;
    struct flow_rule rule = {.attr = {.size = sizeof(rule.attr), .port = session->port_num}};

    record_to_struct(call_args(call), &rule);
    if (rule.attr.type == IBV_FLOW_ATTR_NORMAL && !match_ethernet(call, &rule))
        return false;
    *flow = MADE(call, ibv_create_flow, qp, &rule.attr);
    return *flow != NULL;
}

static bool flow_destroy(struct call *call, struct object *object)
{
    struct ibv_flow **flow = object->data;

    return CALLED(call, ibv_destroy_flow, *flow);
}

static const struct object_type flow_type = {
    .name = "flow",
    .help = "A rule that steers Ethernet frames to a queue pair (ibv_create_flow)",
    .args = flow_args,
    .size = sizeof(struct ibv_flow *),
    .create = flow_create,
    .destroy = flow_destroy,
};

const struct module flow_module = {.types = (const struct object_type *const[]){&flow_type, NULL}};
