/* The signatures of fi_mr(3). */
#ifndef RDMASPEC_FABRIC_MEMORY_SIGNATURES_H
#define RDMASPEC_FABRIC_MEMORY_SIGNATURES_H

#include "drivers/fabric/common/rows.h"

extern const struct constant_set mr_flags;
extern const struct c_struct iovec_layout;

DECLARE_SIGNATURE(fi_mr_reg);
DECLARE_SIGNATURE(fi_mr_regv);
DECLARE_SIGNATURE(fi_mr_regattr);
DECLARE_SIGNATURE(fi_mr_bind);
DECLARE_SIGNATURE(fi_mr_enable);
DECLARE_SIGNATURE(fi_mr_desc);
DECLARE_SIGNATURE(fi_mr_key);
DECLARE_SIGNATURE(fi_mr_raw_attr);
DECLARE_SIGNATURE(fi_mr_refresh);

#endif
