/* What is bound to an endpoint and set on it, kept so that it can be opened again. */
#ifndef RDMASPEC_FABRIC_BINDING_H
#define RDMASPEC_FABRIC_BINDING_H

#include "drivers/fabric/endpoint.h"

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

/* Both only note what bindings_apply is to do. `directions`: FI_TRANSMIT, FI_RECV or both. */
void binding_add(struct endpoint *endpoint, struct handle *target, uint64_t flags);
bool bindings_read_queues(struct call *call, struct endpoint *endpoint, uint64_t directions);

/* The object that an argument names, else the default one for the endpoint's domain or fabric. */
struct handle *binding_target(struct call *call, const struct endpoint *endpoint, const char *name,
                              const struct object_type *type);

bool bindings_apply(struct call *call, struct endpoint *endpoint);

extern const struct module binding_module;

#endif
