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
    *flow = CLEAN(ibv_create_flow(qp, &rule.attr));
    return verbs_created(call, *flow, "ibv_create_flow", "%p, type %d", (void *)qp, rule.attr.type);
}

static bool flow_destroy(struct call *call, struct object *object)
{
    struct ibv_flow **flow = object->data;

    return verbs_returned(call, CLEAN(ibv_destroy_flow(*flow)), "ibv_destroy_flow", "%p",
                          (void *)*flow);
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
