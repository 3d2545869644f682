/* librdmacm's identifiers, each with an event channel of its own. */
#ifndef RDMASPEC_VERBS_CM_H
#define RDMASPEC_VERBS_CM_H

#include "drivers/verbs/qp.h"

#include <rdma/rdma_cma.h>

/* A connection request that a listener has reported and no identifier has taken yet. */
struct cm_request {
    struct cm_request *next;
    struct rdma_cm_id *id;
};

struct verbs_cm_id {
    struct rdma_event_channel *channel;
    struct rdma_cm_id *id;
    struct cm_request *requests; /* oldest first */
};

#define CM_ID_ROW F_OBJECT("id", "cm_id", "The identifier", .required = true)

extern const struct constant_set cm_events;

/* On failure these leave nothing behind. The second takes the listener's oldest request. */
bool cm_open(struct call *call, struct verbs_cm_id *cm, enum rdma_port_space space);
bool cm_open_request(struct call *call, struct verbs_cm_id *cm, struct verbs_cm_id *listener);
bool cm_close(struct call *call, struct verbs_cm_id *cm);

/* A numeric IPv4 or IPv6 address. */
bool cm_address(struct call *call, const char *text, uint16_t port,
                struct sockaddr_storage *address);
/* That of the session's port. A port with none is unsupported. */
bool cm_own_address(struct call *call, uint16_t port, struct sockaddr_storage *address);

/* Takes the event that the channel holds. The caller acknowledges it. NULL if the call failed. */
struct rdma_cm_event *cm_take_event(struct call *call, struct verbs_cm_id *cm);
bool cm_acknowledge(struct call *call, struct rdma_cm_event *event);

/* These also take a queue pair that librdmacm did not make through its states. It may be NULL. */
bool cm_connect(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
                struct rdma_conn_param *param);
bool cm_accept(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp,
               struct rdma_conn_param *param);
bool cm_establish(struct call *call, struct rdma_cm_id *id, struct ibv_qp *qp);

/* One end of `connect`. */
bool cm_connect_ends(struct call *call, struct verbs_qp *qp);

#endif
