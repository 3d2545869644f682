#include "drivers/fabric/endpoint.h"

#include "drivers/fabric/av.h"
#include "drivers/fabric/binding.h"
#include "drivers/fabric/eq.h"
#include "drivers/fabric/mr.h"
#include "drivers/fabric/transfer.h"

#include <string.h>

void endpoint_init(struct call *call, struct endpoint *endpoint, struct domain *domain,
                   struct fi_info *info)
{
    struct session *session = session_of(call);
    endpoint->id = session->id + ++session->endpoint_count;
    endpoint->domain = domain;
    endpoint->info = info;
    endpoint->handle.communicates = true;
}

const struct peer *endpoint_peer(const struct endpoint *endpoint, uint64_t id)
{
    const struct peer *peer = (endpoint->scalable ? endpoint->scalable : endpoint)->peers;
    while (peer && peer->id != id)
        peer = peer->next;
    return peer;
}

static bool has_name(const struct endpoint *endpoint)
{
    return endpoint->av && endpoint->info->ep_attr->type != FI_EP_MSG;
}

static bool activate(struct call *call, struct endpoint *endpoint)
{
    if (!CREATED(call, fi_enable, endpoint->ep))
        return false;
    endpoint->enabled = true;
    if (endpoint->tx_cq)
        cq_start_progress(endpoint->tx_cq);
    if (endpoint->rx_cq)
        cq_start_progress(endpoint->rx_cq);
    if (endpoint->eq)
        eq_start_progress(endpoint->eq);
    return !has_name(endpoint) || address_of(call, endpoint->handle.fid, &endpoint->name);
}

bool endpoint_enable(struct call *call, struct endpoint *endpoint)
{
    object_changed(endpoint->handle.object);
    return activate(call, endpoint) && (endpoint->scalable || mr_adopt_waiting(call, endpoint));
}

bool endpoint_configure(struct call *call, struct endpoint *endpoint)
{
    endpoint->handle.fid = &endpoint->ep->fid;
    return bindings_apply(call, endpoint) && (!endpoint->enabled || activate(call, endpoint));
}

bool endpoint_reopen(struct call *call, struct endpoint *endpoint)
{
    return handle_close_tree(call, &endpoint->handle) &&
           handle_open_tree(call, &endpoint->handle) &&
           (endpoint->enabled || endpoint_enable(call, endpoint)) &&
           transfers_repost(call, endpoint);
}

static bool open_endpoint(struct call *call, struct handle *handle)
{
    struct endpoint *endpoint = (struct endpoint *)handle;
    struct fi_info *info = endpoint->request ? endpoint->request : endpoint->info;
    return CREATED(call, fi_endpoint, endpoint->domain->domain, info, &endpoint->ep, endpoint) &&
           endpoint_configure(call, endpoint);
}

static bool read_binding(struct call *call, struct endpoint *endpoint, const char *name,
                         const struct object_type *needed)
{
    const struct record *args = call_args(call);
    struct handle *target = arg_data(call, name);
    if (!target && (!needed || !record_bool(args, "defaults")))
        return true;
    if (!target)
        target = binding_target(call, endpoint, name, needed);
    if (target)
        binding_add(endpoint, target, 0);
    return target != NULL;
}

static bool read_bindings(struct call *call, struct endpoint *endpoint)
{
    const bool connected = endpoint->info->ep_attr->type == FI_EP_MSG;
    if (record_has(call_args(call), "stx"))
        endpoint->info->ep_attr->tx_ctx_cnt = FI_SHARED_CONTEXT;
    if (record_has(call_args(call), "srx"))
        endpoint->info->ep_attr->rx_ctx_cnt = FI_SHARED_CONTEXT;
    return read_binding(call, endpoint, "eq", connected ? &eq_type : NULL) &&
           read_binding(call, endpoint, "av", connected ? NULL : &av_type) &&
           read_binding(call, endpoint, "stx", NULL) && read_binding(call, endpoint, "srx", NULL) &&
           bindings_read_queues(call, endpoint, FI_TRANSMIT | FI_RECV);
}

/*
 * A msg endpoint is opened before its peer is known, but the verbs provider needs a destination to
 * choose a device. Its own address stands in until it is reopened for the connection.
 */
static void lend_destination(struct fi_info *info)
{
    if (info->ep_attr->type != FI_EP_MSG || info->dest_addr || !info->src_addr)
        return;
    info->dest_addr = memcpy(xcalloc(1, info->src_addrlen), info->src_addr, info->src_addrlen);
    info->dest_addrlen = info->src_addrlen;
}

static bool create_endpoint(struct call *call, struct object *object)
{
    struct endpoint *endpoint = object->data;
    struct fi_info *info;
    struct domain *domain = domain_for_endpoint(call, &info);
    if (!domain)
        return false;
    lend_destination(info);
    endpoint_init(call, endpoint, domain, info);
    if (!read_bindings(call, endpoint) ||
        !handle_open(call, object, &domain->handle, open_endpoint)) {
        arena_free(&endpoint->handle.arena);
        fi_freeinfo(info);
        return false;
    }
    if (!endpoint->enabled || mr_adopt_waiting(call, endpoint))
        return true;
    endpoint_destroy(call, object);
    return false;
}

/* A provider may want the prefix in one direction alone, as verbs does for receives. */
static size_t prefix_under(const struct endpoint *endpoint, uint64_t side_mode)
{
    const struct fi_info *info = endpoint->info;
    const uint64_t either = info->tx_attr->mode | info->rx_attr->mode;
    const uint64_t mode = either & FI_MSG_PREFIX ? side_mode : info->mode;
    return mode & FI_MSG_PREFIX ? info->ep_attr->msg_prefix_size : 0;
}

void endpoint_describe(const struct object *object, struct record *fields)
{
    const struct endpoint *endpoint = object->data;
    info_describe(endpoint->info, fields);
    record_put_hex(fields, "name", endpoint->name.bytes, endpoint->name.length);
    record_put_u64(fields, "tx_prefix_size", prefix_under(endpoint, endpoint->info->tx_attr->mode));
    record_put_u64(fields, "rx_prefix_size", prefix_under(endpoint, endpoint->info->rx_attr->mode));
    record_put_u64(fields, "id", endpoint->id);
    record_put_u64(fields, "dest_addr",
                   endpoint->peers ? endpoint->peers->address : FI_ADDR_NOTAVAIL);
}

/* Closing an endpoint is the one way to withdraw all that is posted on it. */
bool endpoint_quiesce(struct call *call, struct object *object)
{
    return handle_close_tree(call, object->data);
}

bool endpoint_destroy(struct call *call, struct object *object)
{
    struct endpoint *endpoint = object->data;
    /* Regions that FI_MR_ENDPOINT tied to it must go first. */
    if (object->type == &endpoint_type && !endpoint_quiesce(call, object))
        return false;
    if (!handle_destroy(call, object))
        return false;
    fi_freeinfo(endpoint->info);
    fi_freeinfo(endpoint->request);
    endpoint->info = endpoint->request = NULL;
    return true;
}

static const struct field endpoint_args[] = {
    HINT_ROWS,
    F_OBJECT("domain", "domain", "Its domain"),
    F_OBJECT("av", "av", "Its address vector, unless it is a msg endpoint"),
    F_OBJECT("eq", "eq", "Its event queue; by default only a msg endpoint has one"),
    F_OBJECT("stx", "stx_context", "A shared transmit context"),
    F_OBJECT("srx", "srx_context", "A shared receive context"),
    QUEUE_ROWS,
    {0},
};

const struct field endpoint_fields[] = {
    OFFER_ROWS,
    F_TEXT("name", "Its address in hex; empty for a msg endpoint"),
    F_INTEGER("tx_prefix_size", "Bytes of prefix in a buffer that it sends"),
    F_INTEGER("rx_prefix_size", "Bytes of prefix in a buffer that it receives into"),
    F_INTEGER("id", "A number that stands for it among all peers", .hex = true),
    F_INTEGER("dest_addr", "The fi_addr_t of the endpoint that it was last connected to"),
    {0},
};

const struct object_type endpoint_type = {
    .name = "endpoint",
    .help = "An endpoint (fi_endpoint), bound and enabled. Its arguments are hints for fi_getinfo",
    .args = endpoint_args,
    .fields = endpoint_fields,
    .size = sizeof(struct endpoint),
    .create = create_endpoint,
    .describe = endpoint_describe,
    .quiesce = endpoint_quiesce,
    .destroy = endpoint_destroy,
};

static const struct object_type *const types[] = {&endpoint_type, NULL};

const struct module endpoint_module = {.types = types};
