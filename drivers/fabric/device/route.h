/* How a target's traffic travels, where that need not be what its name suggests. Only efa says. */
#ifndef RDMASPEC_FABRIC_DEVICE_ROUTE_H
#define RDMASPEC_FABRIC_DEVICE_ROUTE_H

#include "drivers/sdk/call.h"

#include <rdma/fabric.h>

extern const struct field route_fields[];

/* Sets the fields, and adds to the header's line. Fails the call if the device does not open. */
void route_describe(struct call *call, struct fi_info *info, struct record *fields,
                    struct buffer *banner);
/* Reports through doctor_found and doctor_problem, if the offers call for it. */
void route_examine(const struct fi_info *offers);

#endif
