/* The way to another port: address vectors, and the handles made from them. */
#ifndef RDMASPEC_VERBS_QUEUES_PATH_H
#define RDMASPEC_VERBS_QUEUES_PATH_H

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/session.h"

struct port_address {
    union ibv_gid gid;
    uint16_t lid;
};

/*
 * The way from the session's port to another: by LID within an InfiniBand subnet, else by GID. A
 * traffic class needs a GRH to travel in.
 */
struct ibv_ah_attr address_vector(const struct verbs_session *session,
                                  const struct port_address *destination);

/* Rows for a struct ibv_ah_attr that is `member` of `type`. `dgid` is text, so it is not mapped. */
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses around a member. */
#define ADDRESS_VECTOR_ROWS(prefix, type, member, mask_)                                           \
    F_TEXT(prefix "dgid", "The destination's GID, written as an IPv6 address"),                    \
        F_INTEGER(prefix "flow_label", "The GRH's flow label", AT(type, member.grh.flow_label),    \
                  .mask = (mask_)),                                                                \
        F_INTEGER(prefix "sgid_index", "The source GID's index", AT(type, member.grh.sgid_index),  \
                  .mask = (mask_)),                                                                \
        F_INTEGER(prefix "hop_limit", "The GRH's hop limit", AT(type, member.grh.hop_limit),       \
                  .mask = (mask_)),                                                                \
        F_INTEGER(prefix "traffic_class", "The GRH's traffic class",                               \
                  AT(type, member.grh.traffic_class), .mask = (mask_)),                            \
        F_INTEGER(prefix "dlid", "The destination's LID", AT(type, member.dlid), .mask = (mask_)), \
        F_INTEGER(prefix "sl", "The service level", AT(type, member.sl), .mask = (mask_)),         \
        F_INTEGER(prefix "src_path_bits", "The low bits of the source LID",                        \
                  AT(type, member.src_path_bits), .mask = (mask_)),                                \
        F_ENUM(prefix "static_rate", rates, "The highest rate", AT(type, member.static_rate),      \
               .mask = (mask_)),                                                                   \
        F_INTEGER(prefix "is_global", "1 if packets carry a GRH", AT(type, member.is_global),      \
                  .mask = (mask_))
/* NOLINTEND(bugprone-macro-parentheses) */

extern const struct c_struct ah_attr_layout;
DECLARE_SIGNATURE(ibv_create_ah);
DECLARE_SIGNATURE(ibv_destroy_ah);

#endif
