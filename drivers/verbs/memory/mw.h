/* Memory windows. */
#ifndef RDMASPEC_VERBS_MEMORY_MW_H
#define RDMASPEC_VERBS_MEMORY_MW_H

#include "drivers/verbs/common/constants.h"

/* With `offset`, `length` and `addr`, these say what a window is bound to. */
#define BIND_ROWS                                                                                  \
    F_OBJECT("mr", "mr", "The region to bind the window to", .used_with = "opcode",                \
             .used_by = "bind_mw"),                                                                \
        F_FLAGS("mw_access_flags", access_flags, "What the window allows", .width = 4,             \
                .used_with = "opcode", .used_by = "bind_mw")

extern const struct c_struct mw_layout;
extern const struct c_struct bind_info_layout;

/* The library's window. NULL if it is deallocated, and then the call says so. */
struct ibv_mw *mw_of(struct call *call, const struct object *object);
uint32_t mw_rkey(const struct object *object);

bool mw_bind_info(struct call *call, const struct record *request, struct ibv_mw_bind_info *info);

/* Notes a bind that has been posted, so that the window's fields follow it. */
void mw_bound(struct object *object, uint32_t rkey, const struct ibv_mw_bind_info *info);

extern const struct module mw_module;

#endif
