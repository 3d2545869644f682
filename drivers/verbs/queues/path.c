#include "drivers/verbs/queues/path.h"

#include "drivers/verbs/device/gid.h"

enum {
    DEFAULT_HOP_LIMIT = 64
};

struct ibv_ah_attr address_vector(const struct verbs_session *session,
                                  const struct port_address *destination)
{
    const bool by_lid =
        session->port.link_layer != IBV_LINK_LAYER_ETHERNET && destination->lid &&
        !(session->port.flags & IBV_QPF_GRH_REQUIRED) &&
        destination->gid.global.subnet_prefix == session->gid.gid.global.subnet_prefix;

    return (struct ibv_ah_attr){
        .grh = {.dgid = destination->gid,
                .sgid_index = session->gid.gid_index,
                .hop_limit = DEFAULT_HOP_LIMIT},
        .dlid = destination->lid,
        .is_global = !by_lid,
        .port_num = session->port_num,
    };
}

struct ibv_ah *ah_create(struct call *call, struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
    struct ibv_ah *ah = CLEAN(ibv_create_ah(pd, attr));

    verbs_created(call, ah, "ibv_create_ah", "%p, dlid %u, dgid %s", (void *)pd, attr->dlid,
                  gid_text(&attr->grh.dgid).text);
    return ah;
}

bool ah_destroy(struct call *call, struct ibv_ah *ah)
{
    return verbs_returned(call, CLEAN(ibv_destroy_ah(ah)), "ibv_destroy_ah", "%p", (void *)ah);
}
