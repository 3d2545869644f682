/* Chains of send or receive requests. */
#ifndef RDMASPEC_VERBS_TRANSFER_REQUEST_H
#define RDMASPEC_VERBS_TRANSFER_REQUEST_H

#include "drivers/verbs/common/verbs.h"

#define COPIES_ROW                                                                                 \
    F_INTEGER("copies", "Chains this many of the request, with wr_id counting up",                 \
              .fallback = "1", .width = 4)

#define BAD_WR_ROW                                                                                 \
    F_INTEGER("bad_wr", "After a failure: the index of the request refused, or -1 for none",       \
              .is_signed = true)

/* Counts the requests that `copies` and `next` make of the call's arguments. 0 if it has failed. */
size_t chain_length(struct call *call);

/* Puts the result `bad_wr`, for a chain that is an array of requests of `size` bytes each. */
void put_bad_wr(struct call *call, const void *bad_wr, const void *chain, size_t length,
                size_t size);

#endif
