/* What each file adds to the verbs driver. */
#ifndef RDMASPEC_VERBS_MODULES_H
#define RDMASPEC_VERBS_MODULES_H

#include "drivers/sdk/table.h"

extern const struct module ah_module;
extern const struct module cm_module;
extern const struct module cm_event_module;
extern const struct module connect_module;
extern const struct module context_module;
extern const struct module conversion_module;
extern const struct module cq_module;
extern const struct module device_module;
extern const struct module dm_module;
extern const struct module event_module;
extern const struct module flow_module;
extern const struct module gid_module;
extern const struct module mr_module;
extern const struct module multicast_module;
extern const struct module mw_module;
extern const struct module pd_module;
extern const struct module poll_module;
extern const struct module qp_attr_module;
extern const struct module qp_module;
extern const struct module recv_module;
extern const struct module send_module;
extern const struct module srq_module;
extern const struct module traffic_module;

#endif
