/* Scatter-gather lists. */
#ifndef RDMASPEC_VERBS_MEMORY_SCATTER_H
#define RDMASPEC_VERBS_MEMORY_SCATTER_H

#include "drivers/verbs/memory/buffer.h"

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

extern const struct c_struct sge_layout;

/* The form of a scatter-gather list in a signature or a layout. */
#define SG_LIST_FORM C_STRUCT, TO(struct ibv_sge), .layout = &sge_layout, .count = "num_sge"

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

#endif
