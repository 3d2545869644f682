/* What a device may lack and still be correct. A test names those that it uses in `needs`. */
#ifndef RDMASPEC_VERBS_DEVICE_FEATURES_H
#define RDMASPEC_VERBS_DEVICE_FEATURES_H

#include "drivers/verbs/device/session.h"

/* What no capability announces. Each is true only if the library refused it when asked. */
struct refusals {
    bool rc, uc, ud, raw_packet;
    bool extended_qp, extended_cq, resize_cq, comp_channel;
    bool srq, query_srq, mw_type_1, mw_type_2;
    bool immediate, write_immediate, unsignaled, solicited, fence, inline_data, empty_receive;
    bool flush, atomic_write; /* by the provider, or by the headers that we were built with */
    bool sqd, post_in_err;
    unsigned int access; /* the rights that no region can have */
};

extern const struct field feature_rows[];

void put_features(struct record *features, const struct verbs_session *session,
                  const struct refusals *refused);

/* The most capable of RC, UC and UD that the device has; RC if it has none. */
enum ibv_qp_type best_qp_type(const struct refusals *refused);

#endif
