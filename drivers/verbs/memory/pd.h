/* Protection domains, parent domains and XRC domains. */
#ifndef RDMASPEC_VERBS_MEMORY_PD_H
#define RDMASPEC_VERBS_MEMORY_PD_H

#include "drivers/verbs/common/verbs.h"

#define PD_TYPES "pd parent_domain"

/* Each gives the argument of its name, else the peer's default. NULL if the call has failed. */
struct ibv_pd *call_pd(struct call *call);
struct ibv_xrcd *call_xrcd(struct call *call);

/* The domain of an object of PD_TYPES. */
struct ibv_pd *pd_of(const struct object *object);

extern const struct module pd_module;

#endif
