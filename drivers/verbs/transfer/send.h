/* Building send requests, and posting them. */
#ifndef RDMASPEC_VERBS_TRANSFER_SEND_H
#define RDMASPEC_VERBS_TRANSFER_SEND_H

#include "drivers/verbs/common/verbs.h"

extern const struct module send_module;

#endif
