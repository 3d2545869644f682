/* fi_msg(3). */
#ifndef RDMASPEC_FABRIC_TRANSFER_MESSAGE_H
#define RDMASPEC_FABRIC_TRANSFER_MESSAGE_H

#include "drivers/sdk/table.h"

extern const struct module message_module;

#endif
