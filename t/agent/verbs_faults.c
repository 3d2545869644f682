/* An LD_PRELOAD fault for the real libibverbs: deregistering leaves the region in the kernel. */
#include <infiniband/verbs.h>

int ibv_dereg_mr(struct ibv_mr *mr)
{
    (void)mr;
    return 0;
}
