/* fi_tagged(3). */
#ifndef RDMASPEC_FABRIC_TRANSFER_TAGGED_H
#define RDMASPEC_FABRIC_TRANSFER_TAGGED_H

#include "drivers/sdk/table.h"

extern const struct module tagged_module;

#endif
