/* fi_rma(3). */
#ifndef RDMASPEC_FABRIC_TRANSFER_RMA_H
#define RDMASPEC_FABRIC_TRANSFER_RMA_H

#include "drivers/sdk/signature.h"

extern const struct module rma_module;

/* Those that `traffic` calls too. */
DECLARE_SIGNATURE(fi_write);
DECLARE_SIGNATURE(fi_writemsg);
DECLARE_SIGNATURE(fi_writedata);
DECLARE_SIGNATURE(fi_inject_write);
DECLARE_SIGNATURE(fi_inject_writedata);
DECLARE_SIGNATURE(fi_read);
DECLARE_SIGNATURE(fi_readmsg);

#endif
