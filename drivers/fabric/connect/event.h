/* Reading and writing events. A connection request that is read is kept for its listener. */
#ifndef RDMASPEC_FABRIC_CONNECT_EVENT_H
#define RDMASPEC_FABRIC_CONNECT_EVENT_H

#include "drivers/sdk/table.h"

extern const struct module event_module;

#endif
