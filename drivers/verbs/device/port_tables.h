/* Reading a port's GID and P_Key tables. */
#ifndef RDMASPEC_VERBS_DEVICE_PORT_TABLES_H
#define RDMASPEC_VERBS_DEVICE_PORT_TABLES_H

#include "drivers/verbs/common/verbs.h"

extern const struct module port_tables_module;

#endif
