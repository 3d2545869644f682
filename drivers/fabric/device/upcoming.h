/*
 * Which fabric and domain to open depends on an endpoint's hints, but a spec may make a region or
 * a queue first. So these look ahead, for the first resource that will use the one being opened
 * and whose hints the provider can meet.
 */
#ifndef RDMASPEC_FABRIC_DEVICE_UPCOMING_H
#define RDMASPEC_FABRIC_DEVICE_UPCOMING_H

#include "drivers/fabric/device/info.h"

/*
 * Each gives what the provider offers for those hints, or else for none, and the caller frees it.
 * NULL on failure. `has_default_domain`: the default domain is yet to be made, in this fabric.
 */
struct fi_info *upcoming_fabric_info(struct call *call, const char *name, bool has_default_domain);
struct fi_info *upcoming_domain_info(struct call *call, const char *name, const char *fabric_name);

#endif
