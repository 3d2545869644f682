/* Work completions as the library gives them. */
#ifndef RDMASPEC_VERBS_TRANSFER_COMPLETION_H
#define RDMASPEC_VERBS_TRANSFER_COMPLETION_H

#include "drivers/verbs/common/verbs.h"

extern const struct constant_set wc_flags;
extern const struct constant_set wc_opcodes;
extern const struct c_struct wc_layout;
DECLARE_SIGNATURE(ibv_poll_cq);

#endif
