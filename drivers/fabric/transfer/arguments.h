/* From a step's arguments to a transfer. Values pass as written, in range or not. */
#ifndef RDMASPEC_FABRIC_TRANSFER_ARGUMENTS_H
#define RDMASPEC_FABRIC_TRANSFER_ARGUMENTS_H

#include "drivers/fabric/transfer/transfer.h"

/* One table for each form, so that an axis can range over operations. */
extern const struct field plain_args[];
extern const struct field vector_args[];
extern const struct field message_args[];

/* Fills in a transfer from those arguments. */
bool transfer_read(struct call *call, struct transfer *transfer);

#endif
