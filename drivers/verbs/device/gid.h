/* GIDs: choosing one, and writing them as IPv6 addresses. */
#ifndef RDMASPEC_VERBS_DEVICE_GID_H
#define RDMASPEC_VERBS_DEVICE_GID_H

#include "drivers/verbs/common/verbs.h"

#include <netinet/in.h>

struct gid_text {
    char text[INET6_ADDRSTRLEN];
};

/* The entries of one port that are not empty, in the order of their indexes. */
struct gid_table {
    struct ibv_gid_entry *entries; /* the caller frees them */
    size_t count;
    int error; /* why the table could not be read, or 0 */
};

/* Each is empty if the GID can carry traffic. */
struct gid_fault {
    char cause[128];
    char remedy[128];
};

struct gid_table gid_table_read(struct ibv_context *context, uint8_t port_num);
struct gid_fault gid_fault(const struct ibv_gid_entry *gid);

/*
 * A usable GID before any other; then RoCE v2 before the others, and IPv4 before IPv6 before
 * link-local. NULL if the table is empty.
 */
const struct ibv_gid_entry *gid_best(const struct gid_table *table);

/* The one that --gid-index names, or else the best. The call fails unless it is usable. */
bool gid_pick(struct call *call, struct ibv_context *context, uint8_t port_num, int table_length,
              struct ibv_gid_entry *gid);

struct gid_text gid_text(const union ibv_gid *gid);
void record_put_gid(struct record *record, const char *name, const union ibv_gid *gid);

/* Leaves `gid` alone if the argument is absent. False if the call has failed. */
bool call_gid(struct call *call, const char *name, union ibv_gid *gid);

DECLARE_SIGNATURE(ibv_query_gid_ex);
DECLARE_SIGNATURE(ibv_query_gid_table);

#endif
