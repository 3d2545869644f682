/* The FLUSH request, which only ibv_wr_flush can post. */
#ifndef RDMASPEC_VERBS_TRANSFER_FLUSH_H
#define RDMASPEC_VERBS_TRANSFER_FLUSH_H

#include "drivers/verbs/common/verbs.h"

extern const struct module flush_module;

#endif
