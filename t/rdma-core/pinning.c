/* Preloaded, it pins the pages of a region that was to be paged on demand. */
#include "t/mutants/verbs.h"

#undef ibv_reg_mr

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access)
{
    return REAL(ibv_reg_mr, ABI)(pd, addr, length, access & ~IBV_ACCESS_ON_DEMAND);
}
