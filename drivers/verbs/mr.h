/* Memory regions, and plain buffers that no device knows of. */
#ifndef RDMASPEC_VERBS_MR_H
#define RDMASPEC_VERBS_MR_H

#include "drivers/verbs/session.h"

#define LOCAL_TYPES "mr buffer"

/* The data of both types. All but `mr` outlasts deregistration. */
struct verbs_mr {
    struct ibv_mr *mr;
    struct ibv_mr reported; /* the library's struct, as it last was */
    uint64_t buffer;        /* the address that was registered */
    uint64_t iova;          /* the address that work requests give for it */
    uint64_t length;
    bool imported;
};

/* Calls the entry point that a program with these flags would, and traces it. NULL and errno. */
struct ibv_mr *mr_register(struct ibv_pd *pd, void *address, size_t length, unsigned int access);

/* The argument `length`, else what lies beyond the argument `offset`. */
uint64_t mr_span(const struct verbs_mr *mr, const struct record *args);

#endif
