/* Memory regions. */
#ifndef RDMASPEC_VERBS_MEMORY_MR_H
#define RDMASPEC_VERBS_MEMORY_MR_H

#include "drivers/verbs/common/verbs.h"

/* Calls the entry point that a program with these flags would. NULL and errno. */
struct ibv_mr *mr_register(struct ibv_pd *pd, void *address, size_t length, unsigned int access);

extern const struct module mr_module;

DECLARE_SIGNATURE(ibv_dereg_mr);

#endif
