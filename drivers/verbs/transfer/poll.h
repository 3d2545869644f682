/* Taking completions. */
#ifndef RDMASPEC_VERBS_TRANSFER_POLL_H
#define RDMASPEC_VERBS_TRANSFER_POLL_H

#include "drivers/verbs/common/verbs.h"

extern const struct module poll_module;

#endif
