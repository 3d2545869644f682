/* GIDs: choosing one, and writing them as IPv6 addresses. */
#ifndef RDMASPEC_VERBS_DEVICE_GID_H
#define RDMASPEC_VERBS_DEVICE_GID_H

#include "drivers/verbs/common/verbs.h"

#include <netinet/in.h>

struct gid_text {
    char text[INET6_ADDRSTRLEN];
};

/* The port's best GID: RoCE v2 before the others, and IPv4 before IPv6 before link-local. */
bool gid_choose(struct ibv_context *context, uint8_t port_num, struct ibv_gid_entry *chosen);

struct gid_text gid_text(const union ibv_gid *gid);
void record_put_gid(struct record *record, const char *name, const union ibv_gid *gid);

/* Leaves `gid` alone if the argument is absent. False if the call has failed. */
bool call_gid(struct call *call, const char *name, union ibv_gid *gid);

DECLARE_SIGNATURE(ibv_query_gid_ex);
DECLARE_SIGNATURE(ibv_query_gid_table);

#endif
