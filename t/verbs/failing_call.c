/* Preloaded, it makes ibv_reg_mr crash for one length and hang for another. */
#include "t/mutants/verbs.h"

#include <signal.h>
#include <unistd.h>

#undef ibv_reg_mr

enum {
    CRASHING_LENGTH = 1111,
    HANGING_LENGTH = 2222,
};

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access)
{
    if (length == CRASHING_LENGTH)
        raise(SIGSEGV);
    if (length == HANGING_LENGTH) {
        for (;;)
            pause();
    }
    return REAL(ibv_reg_mr, ABI)(pd, addr, length, access);
}
