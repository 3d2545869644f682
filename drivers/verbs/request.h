/* What send and receive requests share: scatter-gather lists and chains. */
#ifndef RDMASPEC_VERBS_REQUEST_H
#define RDMASPEC_VERBS_REQUEST_H

#include "drivers/verbs/mr.h"

extern const struct field sge_rows[];

#define SGE_ROWS                                                                                   \
    F_OBJECT("local", LOCAL_TYPES, "The local memory"), F_INTEGER("offset", "Where in it"),        \
        F_INTEGER("length", "How much; by default the rest of it, or 8 for an atomic",             \
                  .width = 4),                                                                     \
        F_INTEGER("lkey", "In place of its key", .width = 4, .hex = true),                         \
        F_INTEGER("addr", "In place of its address", .hex = true)

#define SCATTER_ROWS                                                                               \
    SGE_ROWS, F_RECORD("sg_list", sge_rows, "Several entries, in place of `local`", .list = true), \
        F_INTEGER("num_sge", "How many entries; those not given repeat the last", .width = 2)

#define COPIES_ROW                                                                                 \
    F_INTEGER("copies", "Chains this many of the request, with wr_id counting up",                 \
              .fallback = "1", .width = 4)

#define BAD_WR_ROW                                                                                 \
    F_INTEGER("bad_wr", "After a failure: the index of the request refused, or -1 for none",       \
              .is_signed = true)

enum scatter_use {
    SCATTER_REGISTERED,
    SCATTER_ATOMIC,
    SCATTER_INLINE, /* the processor reads it, so it goes by its real address */
};

struct scatter_list {
    struct ibv_sge *entries;
    int count;
};

/* From a record with SCATTER_ROWS. The list lasts for the call. */
bool scatter_list_build(struct call *call, const struct record *request, enum scatter_use use,
                        struct scatter_list *list);

/* Counts the requests that `copies` and `next` make of the call's arguments. 0 if it has failed. */
size_t chain_length(struct call *call);

/* Puts the result `bad_wr`, for a chain that is an array of requests of `size` bytes each. */
void put_bad_wr(struct call *call, const void *bad_wr, const void *chain, size_t length,
                size_t size);

#endif
