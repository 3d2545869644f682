/* fi_rma(3). */
#ifndef RDMASPEC_FABRIC_TRANSFER_RMA_H
#define RDMASPEC_FABRIC_TRANSFER_RMA_H

#include "drivers/sdk/table.h"

extern const struct module rma_module;

#endif
