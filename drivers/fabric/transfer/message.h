/* fi_msg(3). */
#ifndef RDMASPEC_FABRIC_TRANSFER_MESSAGE_H
#define RDMASPEC_FABRIC_TRANSFER_MESSAGE_H

#include "drivers/sdk/signature.h"

extern const struct module message_module;

/* Those that `traffic` calls too. */
DECLARE_SIGNATURE(fi_send);
DECLARE_SIGNATURE(fi_sendmsg);
DECLARE_SIGNATURE(fi_inject);
DECLARE_SIGNATURE(fi_recvmsg);

#endif
