#include "drivers/verbs/device/features.h"

#include "drivers/verbs/device/attributes.h"
#include "drivers/verbs/device/netdev.h"

const struct field feature_rows[] = {
    F_BOOL("rc", "Reliable connections"),
    F_BOOL("uc", "Unreliable connections"),
    F_BOOL("ud", "Unreliable datagrams"),
    F_BOOL("xrc", "Extended reliable connections"),
    F_BOOL("raw_packet", "Raw packet queue pairs, and the right to make them"),

    F_BOOL("ib_transport", "InfiniBand's transport, on either link"),
    F_BOOL("infiniband", "An InfiniBand link, with LIDs"),
    F_BOOL("roce", "InfiniBand's transport over Ethernet"),
    F_BOOL("iwarp", "The transport of RFC 5040"),
    F_BOOL("rdma_cm", "An IP address, and a transport that rdma_cm connects"),
    F_BOOL("pkeys", "A P_Key table"),
    F_BOOL("qp_states", "InfiniBand's states and attributes, set with ibv_modify_qp"),
    F_BOOL("sqd", "The state in which the send queue drains"),
    F_BOOL("post_in_err", "Requests are accepted in ERR, to be flushed"),
    F_BOOL("alternate_path", "Automatic path migration"),
    F_BOOL("acks", "A reliable request completes once answered, with the responder's verdict"),
    F_BOOL("rnr", "A reliable message waits for its receive"),

    F_BOOL("rdma_read", "RDMA reads"),
    F_BOOL("atomics", "Fetch and add, and compare and swap"),
    F_BOOL("atomic_write", "Atomic writes of eight bytes"),
    F_BOOL("flush", "FLUSH, for global visibility"),
    F_BOOL("immediate", "Immediate data in a send"),
    F_BOOL("write_immediate", "Immediate data in an RDMA write"),
    F_BOOL("inline", "Inline data"),
    F_BOOL("unsignaled", "Requests that do not complete"),
    F_BOOL("solicited", "Messages that solicit an event"),
    F_BOOL("fence", "Requests that wait for earlier reads and atomics"),
    F_BOOL("empty_receive", "Receives with no scatter entry"),
    F_BOOL("extended_qp", "Posting through ibv_wr_*"),
    F_BOOL("multicast", "Multicast groups"),

    F_BOOL("extended_cq", "Polling through ibv_start_poll"),
    F_BOOL("resize_cq", "Completion queues that can be resized"),
    F_BOOL("cq_events", "Completion events"),
    F_BOOL("cq_moderation", "Moderation of those events"),
    F_BOOL("clock", "A clock of its own"),
    F_BOOL("srq", "Shared receive queues"),
    F_BOOL("query_srq", "Those whose attributes can be read"),
    F_BOOL("resize_srq", "Those that can be resized"),

    F_BOOL("mw_type_1", "Memory windows of type 1"),
    F_BOOL("mw_type_2", "Memory windows of type 2"),
    F_BOOL("on_demand", "Regions whose pages are not pinned"),
    F_BOOL("implicit_on_demand", "One such region for the whole address space"),
    F_BOOL("device_memory", "Memory of its own"),
    {0},
};

static bool declares(const struct verbs_session *session, uint64_t any_of)
{
    return session->device.orig_attr.device_cap_flags & any_of;
}

static bool has_ib_transport(const struct verbs_session *session)
{
    return session->context->device->transport_type == IBV_TRANSPORT_IB;
}

static void put_transports(struct record *features, const struct verbs_session *session,
                           const struct refusals *refused)
{
    const bool ethernet = session->port.link_layer == IBV_LINK_LAYER_ETHERNET;
    const bool ib = has_ib_transport(session);
    const bool iwarp = is_iwarp(session);

    record_put_bool(features, "rc", !refused->rc);
    record_put_bool(features, "uc", !refused->uc);
    record_put_bool(features, "ud", !refused->ud);
    record_put_bool(features, "xrc", declares(session, IBV_DEVICE_XRC));
    record_put_bool(features, "raw_packet", ethernet && !refused->raw_packet);
    record_put_bool(features, "ib_transport", ib);
    record_put_bool(features, "infiniband", ib && !ethernet);
    record_put_bool(features, "roce", ib && ethernet);
    record_put_bool(features, "iwarp", iwarp);
    record_put_bool(features, "rdma_cm", (ib || iwarp) && port_ip_address(session).text[0]);
    record_put_bool(features, "pkeys", session->port.pkey_tbl_len > 0);
    record_put_bool(features, "qp_states", !iwarp);
    record_put_bool(features, "sqd", !iwarp && !refused->sqd);
    record_put_bool(features, "post_in_err", !refused->post_in_err);
    /* The kernel's core refuses an alternate path on RoCE, whatever the device declares. */
    record_put_bool(features, "alternate_path",
                    ib && !ethernet && declares(session, IBV_DEVICE_AUTO_PATH_MIG));
    record_put_bool(features, "acks", !iwarp && !refused->rc);
    record_put_bool(features, "rnr", !iwarp && !refused->rc);
}

static void put_requests(struct record *features, const struct verbs_session *session,
                         const struct refusals *refused)
{
    const struct ibv_device_attr *device = &session->device.orig_attr;
    const uint64_t caps = session->device.device_cap_flags_ex;
    const bool fetches =
        !refused->rc && device->max_qp_rd_atom > 0 && device->max_qp_init_rd_atom > 0;

    record_put_bool(features, "rdma_read", fetches && !(refused->access & IBV_ACCESS_REMOTE_READ));
    record_put_bool(features, "atomics", fetches && device->atomic_cap != IBV_ATOMIC_NONE);
    record_put_bool(features, "atomic_write", caps & DEVICE_ATOMIC_WRITE && !refused->atomic_write);
    record_put_bool(features, "flush", caps & DEVICE_FLUSH_GLOBAL && !refused->flush);
    record_put_bool(features, "immediate", !refused->immediate);
    record_put_bool(features, "write_immediate",
                    best_qp_type(refused) != IBV_QPT_UD && !refused->write_immediate);
    record_put_bool(features, "inline", !refused->inline_data);
    record_put_bool(features, "unsignaled", !refused->unsignaled);
    record_put_bool(features, "solicited", !refused->solicited);
    record_put_bool(features, "fence", !refused->fence);
    record_put_bool(features, "empty_receive", !refused->empty_receive);
    record_put_bool(features, "extended_qp", !refused->extended_qp);
    record_put_bool(features, "multicast", !refused->ud && device->max_mcast_grp > 0);
}

static void put_queues(struct record *features, const struct verbs_session *session,
                       const struct refusals *refused)
{
    const bool srq = session->device.orig_attr.max_srq > 0 && !refused->srq;

    record_put_bool(features, "extended_cq", !refused->extended_cq);
    record_put_bool(features, "resize_cq", !refused->resize_cq);
    record_put_bool(features, "cq_events", !refused->comp_channel);
    record_put_bool(features, "cq_moderation", session->device.cq_mod_caps.max_cq_count > 0);
    record_put_bool(features, "clock", session->device.hca_core_clock > 0);
    record_put_bool(features, "srq", srq);
    record_put_bool(features, "query_srq", srq && !refused->query_srq);
    record_put_bool(features, "resize_srq", srq && declares(session, IBV_DEVICE_SRQ_RESIZE));
}

/* A kernel driver may declare windows that its provider does not offer. */
static void put_memory(struct record *features, const struct verbs_session *session,
                       const struct refusals *refused)
{
    const uint64_t type_2 = IBV_DEVICE_MEM_WINDOW_TYPE_2A | IBV_DEVICE_MEM_WINDOW_TYPE_2B;
    const uint64_t paging = session->device.odp_caps.general_caps;

    record_put_bool(features, "mw_type_1",
                    declares(session, IBV_DEVICE_MEM_WINDOW) && !refused->mw_type_1);
    record_put_bool(features, "mw_type_2", declares(session, type_2) && !refused->mw_type_2);
    record_put_bool(features, "on_demand", paging & IBV_ODP_SUPPORT);
    record_put_bool(features, "implicit_on_demand", paging & IBV_ODP_SUPPORT_IMPLICIT);
    record_put_bool(features, "device_memory", session->device.max_dm_size > 0);
}

void put_features(struct record *features, const struct verbs_session *session,
                  const struct refusals *refused)
{
    put_transports(features, session, refused);
    put_requests(features, session, refused);
    put_queues(features, session, refused);
    put_memory(features, session, refused);
}

enum ibv_qp_type best_qp_type(const struct refusals *refused)
{
    if (refused->rc && !refused->uc)
        return IBV_QPT_UC;
    return refused->rc && !refused->ud ? IBV_QPT_UD : IBV_QPT_RC;
}
