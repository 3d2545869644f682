/* fi_atomic(3). */
#ifndef RDMASPEC_FABRIC_TRANSFER_ATOMIC_H
#define RDMASPEC_FABRIC_TRANSFER_ATOMIC_H

#include "drivers/sdk/table.h"

extern const struct module atomic_module;

#endif
