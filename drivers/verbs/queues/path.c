#include "drivers/verbs/queues/path.h"

enum {
    DEFAULT_HOP_LIMIT = 64
};

static bool is_global(const void *attr)
{
    return ((const struct ibv_ah_attr *)attr)->is_global;
}

#define ROUTE_MEMBER(...) MEMBER(struct ibv_global_route, __VA_ARGS__)
static const struct c_struct route_layout =
    LAYOUT(struct ibv_global_route, ROUTE_MEMBER(dgid, C_BYTES),
           ROUTE_MEMBER(flow_label, C_UNSIGNED), ROUTE_MEMBER(sgid_index, C_UNSIGNED),
           ROUTE_MEMBER(hop_limit, C_UNSIGNED), ROUTE_MEMBER(traffic_class, C_UNSIGNED));

#define AH_ATTR_MEMBER(...) MEMBER(struct ibv_ah_attr, __VA_ARGS__)
const struct c_struct ah_attr_layout = LAYOUT(
    struct ibv_ah_attr, AH_ATTR_MEMBER(grh, C_STRUCT, .layout = &route_layout, .when = is_global),
    AH_ATTR_MEMBER(dlid, C_UNSIGNED), AH_ATTR_MEMBER(sl, C_UNSIGNED),
    AH_ATTR_MEMBER(src_path_bits, C_UNSIGNED),
    AH_ATTR_MEMBER(static_rate, C_CONSTANT, .constants = &rates),
    AH_ATTR_MEMBER(is_global, C_UNSIGNED), AH_ATTR_MEMBER(port_num, C_UNSIGNED));

SIGNATURE(ibv_create_ah, RETURNS_POINTER,
          PARAMETERS(ARG_POINTER(pd), ARG_IN(attr, struct ibv_ah_attr, ah_attr_layout)),
          .result = {NEW_RESOURCE("ah")});
SIGNATURE(ibv_destroy_ah, RETURNS_ERRNO, PARAMETERS(ARG_FREED(ah)));

struct ibv_ah_attr address_vector(const struct verbs_session *session,
                                  const struct port_address *destination)
{
    const bool by_lid =
        session->port.link_layer != IBV_LINK_LAYER_ETHERNET && destination->lid &&
        !(session->port.flags & IBV_QPF_GRH_REQUIRED) && session->traffic_class == 0 &&
        destination->gid.global.subnet_prefix == session->gid.gid.global.subnet_prefix;

    return (struct ibv_ah_attr){
        .grh = {.dgid = destination->gid,
                .sgid_index = session->gid.gid_index,
                .hop_limit = DEFAULT_HOP_LIMIT,
                .traffic_class = session->traffic_class},
        .dlid = destination->lid,
        .sl = session->service_level,
        .is_global = !by_lid,
        .port_num = session->port_num,
    };
}
