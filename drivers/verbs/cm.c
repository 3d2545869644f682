/* Identifiers, their addresses and their connections. */
#include "drivers/verbs/cm.h"

#include "drivers/verbs/machine.h"
#include "drivers/verbs/modules.h"
#include "drivers/verbs/qp_attr.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

#define SPACE(name) CONSTANT(RDMA_PS_, name)
static CONSTANT_SET(port_spaces, SPACE(TCP), SPACE(UDP), SPACE(IB), SPACE(IPOIB));

static void close_channel(struct verbs_cm_id *cm)
{
    TRACE("rdma_destroy_event_channel(%p)", (void *)cm->channel);
    rdma_destroy_event_channel(cm->channel);
    cm->channel = NULL;
}

static bool open_channel(struct call *call, struct verbs_cm_id *cm)
{
    cm->channel = CLEAN(rdma_create_event_channel());
    if (!cm->channel && (errno == ENODEV || errno == ENOENT))
        return call_unsupported(call, errno, "rdma_create_event_channel (is rdma_ucm loaded?)");
    return verbs_created(call, cm->channel, "rdma_create_event_channel", "%s", "");
}

bool cm_open(struct call *call, struct verbs_cm_id *cm, enum rdma_port_space space)
{
    if (!open_channel(call, cm))
        return false;
    if (verbs_returned(call, CLEAN(rdma_create_id(cm->channel, &cm->id, NULL, space)),
                       "rdma_create_id", "%p, %#x", (void *)cm->channel, space))
        return true;
    close_channel(cm);
    return false;
}

static void drop_request(struct verbs_cm_id *listener)
{
    struct cm_request *request = listener->requests;

    listener->requests = request->next;
    free(request);
}

bool cm_open_request(struct call *call, struct verbs_cm_id *cm, struct verbs_cm_id *listener)
{
    if (!listener->requests)
        return call_misuse(call, "get_cm_event has given no connect_request on the listener");
    if (!open_channel(call, cm))
        return false;
    cm->id = listener->requests->id;
    if (!verbs_returned(call, CLEAN(rdma_migrate_id(cm->id, cm->channel)), "rdma_migrate_id",
                        "%p, %p", (void *)cm->id, (void *)cm->channel)) {
        close_channel(cm);
        return false;
    }
    drop_request(listener);
    return true;
}

static bool destroy_id(struct call *call, struct rdma_cm_id *id)
{
    return verbs_returned(call, CLEAN(rdma_destroy_id(id)), "rdma_destroy_id", "%p", (void *)id);
}

bool cm_close(struct call *call, struct verbs_cm_id *cm)
{
    if (!cm->channel)
        return true;
    for (; cm->requests; drop_request(cm)) {
        if (!destroy_id(call, cm->requests->id))
            return false;
    }
    if (!destroy_id(call, cm->id))
        return false;
    close_channel(cm);
    return true;
}

bool cm_address(struct call *call, const char *text, uint16_t port,
                struct sockaddr_storage *address)
{
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                                   .ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    char service[sizeof("65535")];

    snprintf(service, sizeof(service), "%u", port);
    if (getaddrinfo(text, service, &hints, &found) != 0)
        return call_misuse(call, "'%s' is not an IP address", text);
    *address = (struct sockaddr_storage){0};
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool cm_own_address(struct call *call, uint16_t port, struct sockaddr_storage *address)
{
    const struct ip_address own = port_ip_address(call_session(call));

    if (!own.text[0])
        return call_unsupported(call, EADDRNOTAVAIL, "rdma_cm needs an IP address on %s",
                                call_target(call));
    return cm_address(call, own.text, port, address);
}

static const struct field id_args[] = {
    F_ENUM("ps", port_spaces, "Its port space", .fallback = "tcp", .width = 4),
    F_OBJECT("listener", "cm_id", "Is the oldest request that get_cm_event gave on this listener"),
    {0},
};

static const struct field id_fields[] = {
    F_TEXT("src_addr", "Its own IP address; empty until it has one"),
    F_INTEGER("src_port", "Its own port"),
    F_TEXT("dst_addr", "Its peer's IP address"),
    F_INTEGER("dst_port", "Its peer's port"),
    F_TEXT("device", "The name of the device that it is bound to, or empty"),
    F_INTEGER("port_num", "That device's port"),
    {0},
};

static bool id_create(struct call *call, struct object *object)
{
    const struct object *listener = record_object(call_args(call), "listener");

    return listener ? cm_open_request(call, object->data, listener->data)
                    : cm_open(call, object->data, record_u64(call_args(call), "ps"));
}

static void id_describe(const struct object *object, struct record *fields)
{
    struct rdma_cm_id *id = ((const struct verbs_cm_id *)object->data)->id;
    const socklen_t room = sizeof(struct sockaddr_storage);

    record_put_text(fields, "src_addr", ip_address_text(rdma_get_local_addr(id), room).text);
    record_put_u64(fields, "src_port", ntohs(rdma_get_src_port(id)));
    record_put_text(fields, "dst_addr", ip_address_text(rdma_get_peer_addr(id), room).text);
    record_put_u64(fields, "dst_port", ntohs(rdma_get_dst_port(id)));
    record_put_text(fields, "device", id->verbs ? id->verbs->device->name : "");
    record_put_u64(fields, "port_num", id->port_num);
}

static bool id_destroy(struct call *call, struct object *object)
{
    struct verbs_cm_id *cm = object->data;

    if (cm->id->qp)
        return call_misuse(call, "destroy the queue pair of %s first", object->name);
    return cm_close(call, cm);
}

static const struct object_type id_type = {
    .name = "cm_id",
    .help = "An rdma_cm identifier, with an event channel of its own (rdma_create_id)",
    .args = id_args,
    .fields = id_fields,
    .size = sizeof(struct verbs_cm_id),
    .create = id_create,
    .describe = id_describe,
    .destroy = id_destroy,
};

/* Every operation may change its addresses. */
static struct rdma_cm_id *call_id(const struct call *call)
{
    struct object *object = record_object(call_args(call), "id");

    object_changed(object);
    return ((struct verbs_cm_id *)object->data)->id;
}

static bool call_address(struct call *call, const char *name, uint16_t port,
                         struct sockaddr_storage *address)
{
    const char *text = record_text(call_args(call), name);

    return text ? cm_address(call, text, port, address) : cm_own_address(call, port, address);
}

static const struct field bind_args[] = {
    CM_ID_ROW,
    F_TEXT("addr", "The IP address; by default the target's"),
    F_INTEGER("port", "The port; by default a free one", .width = 2),
    {0},
};

static bool bind_addr(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);
    struct sockaddr_storage address;

    return call_address(call, "addr", record_u64(call_args(call), "port"), &address) &&
           verbs_returned(call, CLEAN(rdma_bind_addr(id, (struct sockaddr *)&address)),
                          "rdma_bind_addr", "%p", (void *)id);
}

static const struct field listen_args[] = {
    CM_ID_ROW,
    F_INTEGER("backlog", "The most requests that wait", .fallback = "16", .width = 4),
    {0},
};

static bool listen_on(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);

    return verbs_returned(call, CLEAN(rdma_listen(id, record_u64(call_args(call), "backlog"))),
                          "rdma_listen", "%p", (void *)id);
}

#define TIMEOUT_ROW F_INTEGER("timeout_ms", "How long it may take", .fallback = "5000", .width = 4)

static const struct field resolve_addr_args[] = {
    CM_ID_ROW,
    F_TEXT("dst_addr", "The peer's IP address", .required = true),
    F_INTEGER("dst_port", "The peer's port", .width = 2),
    F_TEXT("src_addr", "The local IP address; by default the target's, or the one it is bound to"),
    TIMEOUT_ROW,
    {0},
};

static bool resolve_addr(struct call *call)
{
    const struct record *args = call_args(call);
    struct rdma_cm_id *id = call_id(call);
    const bool bound = !record_has(args, "src_addr") && rdma_get_src_port(id) != 0;
    struct sockaddr_storage source;
    struct sockaddr_storage destination;

    return (bound || call_address(call, "src_addr", 0, &source)) &&
           call_address(call, "dst_addr", record_u64(args, "dst_port"), &destination) &&
           verbs_returned(call,
                          CLEAN(rdma_resolve_addr(id, bound ? NULL : (struct sockaddr *)&source,
                                                  (struct sockaddr *)&destination,
                                                  record_u64(args, "timeout_ms"))),
                          "rdma_resolve_addr", "%p, %s", (void *)id, record_text(args, "dst_addr"));
}

static const struct field resolve_route_args[] = {CM_ID_ROW, TIMEOUT_ROW, {0}};

static bool resolve_route(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);

    return verbs_returned(call,
                          CLEAN(rdma_resolve_route(id, record_u64(call_args(call), "timeout_ms"))),
                          "rdma_resolve_route", "%p", (void *)id);
}

#define OWN_QP_ROW F_OBJECT("qp", "qp", "Its queue pair, unless that was made with `cm_id`")
#define PRIVATE_ROW F_TEXT("private_data", "Up to 255 bytes for the peer")
#define PARAM(member, help, value)                                                                 \
    F_INTEGER(#member, help, .fallback = (value), AT(struct rdma_conn_param, member))

static const struct field connection_args[] = {
    CM_ID_ROW,
    OWN_QP_ROW,
    PRIVATE_ROW,
    PARAM(responder_resources, "The reads and atomics that it answers at once", "1"),
    PARAM(initiator_depth, "Those that it starts at once", "1"),
    PARAM(flow_control, "1 if the device has flow control", "0"),
    PARAM(retry_count, "The retries after a timeout", "7"),
    PARAM(rnr_retry_count, "The peer's retries after an RNR NAK", "7"),
    {0},
};

static struct ibv_qp *call_own_qp(const struct call *call)
{
    struct object *object = record_object(call_args(call), "qp");

    if (!object)
        return NULL;
    object_changed(object);
    ((struct verbs_qp *)object->data)->connected = true;
    return call_qp(call)->creator ? NULL : call_qp(call)->qp;
}

static bool call_param(struct call *call, struct rdma_conn_param *param)
{
    const char *text = record_text(call_args(call), "private_data");
    const size_t length = text ? strlen(text) : 0;

    *param = (struct rdma_conn_param){.private_data = text, .private_data_len = length};
    record_to_struct(call_args(call), param);
    return length <= UINT8_MAX ||
           call_misuse(call, "private_data has %zu bytes, and its length field holds 255", length);
}

static bool start_connection(struct call *call)
{
    struct rdma_conn_param param;

    return call_param(call, &param) && cm_connect(call, call_id(call), call_own_qp(call), &param);
}

static bool accept_connection(struct call *call)
{
    struct rdma_conn_param param;

    return call_param(call, &param) && cm_accept(call, call_id(call), call_own_qp(call), &param);
}

static const struct field establish_args[] = {CM_ID_ROW, OWN_QP_ROW, {0}};

static bool establish(struct call *call)
{
    return cm_establish(call, call_id(call), call_own_qp(call));
}

static const struct field reject_args[] = {CM_ID_ROW, PRIVATE_ROW, {0}};

static bool reject(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);
    struct rdma_conn_param param;

    return call_param(call, &param) &&
           verbs_returned(call, CLEAN(rdma_reject(id, param.private_data, param.private_data_len)),
                          "rdma_reject", "%p, %u bytes", (void *)id, param.private_data_len);
}

static const struct field id_only[] = {CM_ID_ROW, {0}};

static bool disconnect(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);

    return verbs_returned(call, CLEAN(rdma_disconnect(id)), "rdma_disconnect", "%p", (void *)id);
}

#define OPTION(name) CONSTANT(RDMA_OPTION_ID_, name)
static CONSTANT_SET(id_options, OPTION(TOS), OPTION(REUSEADDR), OPTION(AFONLY),
                    OPTION(ACK_TIMEOUT));

static const struct field option_args[] = {
    CM_ID_ROW,
    F_ENUM("optname", id_options, "The option", .required = true, .width = 4),
    F_INTEGER("optval", "Its value", .required = true, .width = 1),
    {0},
};

static bool set_option(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);
    const int name = record_u64(call_args(call), "optname");
    const bool is_byte = name == RDMA_OPTION_ID_TOS || name == RDMA_OPTION_ID_ACK_TIMEOUT;
    uint8_t byte = record_u64(call_args(call), "optval");
    int word = byte;

    return verbs_returned(
        call,
        CLEAN(rdma_set_option(id, RDMA_OPTION_ID, name, is_byte ? (void *)&byte : (void *)&word,
                              is_byte ? sizeof(byte) : sizeof(word))),
        "rdma_set_option", "%p, %d, %d", (void *)id, name, word);
}

static const struct field group_args[] = {
    CM_ID_ROW,
    F_TEXT("addr", "The group's IP address", .required = true),
    {0},
};

static bool join_multicast(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);
    struct sockaddr_storage group;

    return call_address(call, "addr", 0, &group) &&
           verbs_returned(call, CLEAN(rdma_join_multicast(id, (struct sockaddr *)&group, NULL)),
                          "rdma_join_multicast", "%p", (void *)id);
}

static bool leave_multicast(struct call *call)
{
    struct rdma_cm_id *id = call_id(call);
    struct sockaddr_storage group;

    return call_address(call, "addr", 0, &group) &&
           verbs_returned(call, CLEAN(rdma_leave_multicast(id, (struct sockaddr *)&group)),
                          "rdma_leave_multicast", "%p", (void *)id);
}

static const struct operation operations[] = {
    {"bind_addr", "Gives an identifier its address", bind_args, NULL, bind_addr},
    {"listen", "Lets an identifier take connection requests", listen_args, NULL, listen_on},
    {"resolve_addr", "Starts to find the peer's address", resolve_addr_args, NULL, resolve_addr},
    {"resolve_route", "Starts to find the way to it", resolve_route_args, NULL, resolve_route},
    {"rdma_connect", "Sends a connection request", connection_args, NULL, start_connection},
    {"accept", "Accepts a connection request", connection_args, NULL, accept_connection},
    {"reject", "Rejects a connection request", reject_args, NULL, reject},
    {"establish", "Completes a connection after connect_response", establish_args, NULL, establish},
    {"disconnect", "Ends a connection", id_only, NULL, disconnect},
    {"set_option", "Sets an option of an identifier", option_args, NULL, set_option},
    {"join_multicast", "Starts to join a multicast group", group_args, NULL, join_multicast},
    {"leave_multicast", "Leaves a multicast group", group_args, NULL, leave_multicast},
    {0},
};

const struct module cm_module = {
    .types = (const struct object_type *const[]){&id_type, NULL},
    .operations = operations,
};
