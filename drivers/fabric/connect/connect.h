/* `connect`: makes two endpoints of any type ready for each other. */
#ifndef RDMASPEC_FABRIC_CONNECT_CONNECT_H
#define RDMASPEC_FABRIC_CONNECT_CONNECT_H

#include "drivers/sdk/table.h"

extern const struct module connect_module;

#endif
