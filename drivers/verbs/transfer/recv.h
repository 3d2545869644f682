/* Posting receives. */
#ifndef RDMASPEC_VERBS_TRANSFER_RECV_H
#define RDMASPEC_VERBS_TRANSFER_RECV_H

#include "drivers/verbs/common/verbs.h"

extern const struct module recv_module;

#endif
