/* What a spec binds to an endpoint and sets on it, in its arguments or in steps. */
#ifndef RDMASPEC_FABRIC_ENDPOINT_BINDING_H
#define RDMASPEC_FABRIC_ENDPOINT_BINDING_H

#include "drivers/fabric/endpoint/endpoint.h"

/* clang-format off */
/* Arguments that bindings_read_queues reads. */
#define QUEUE_ROWS                                                                                 \
    F_OBJECT("cq", "cq", "The completion queue for both directions"),                              \
    F_OBJECT("tx_cq", "cq", "The one for transmits"),                                              \
    F_OBJECT("rx_cq", "cq", "The one for receives"),                                               \
    F_FLAGS("selective_completion", bind_flags,                                                    \
            "transmit, recv: only operations with the completion flag complete"),                  \
    F_OBJECT("tx_cntr", "cntr", "A counter of transmits"),                                         \
    F_OBJECT("rx_cntr", "cntr", "A counter of receives"),                                          \
    F_FLAGS("tx_cntr_flags", bind_flags, "What tx_cntr counts", .fallback = "send|read|write"),    \
    F_FLAGS("rx_cntr_flags", bind_flags,                                                           \
            "What rx_cntr counts; by default recv, and remote access under rma_event"),            \
    F_BOOL("defaults", "False binds only what is named", .fallback = "true"),                      \
    F_BOOL("enable", "False leaves it disabled", .fallback = "true")
/* clang-format on */

/* Only notes the bindings. `directions`: FI_TRANSMIT, FI_RECV or both. */
bool bindings_read_queues(struct call *call, struct endpoint *endpoint, uint64_t directions);

/* The object that an argument names, else the default one for the endpoint's domain or fabric. */
struct handle *binding_target(struct call *call, const struct endpoint *endpoint, const char *name,
                              const struct object_type *type);

extern const struct module binding_module;

#endif
