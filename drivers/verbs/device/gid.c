#include "drivers/verbs/device/gid.h"

#include <arpa/inet.h>
#include <stdlib.h>

enum {
    GID_TABLE_LIMIT = 1024
};

static int gid_rank(const struct ibv_gid_entry *entry)
{
    struct in6_addr address;

    memcpy(&address, &entry->gid, sizeof(address));
    if (IN6_IS_ADDR_UNSPECIFIED(&address))
        return 0;
    if (entry->gid_type == IBV_GID_TYPE_IB)
        return 1;

    const int reach = IN6_IS_ADDR_V4MAPPED(&address) ? 3 : IN6_IS_ADDR_LINKLOCAL(&address) ? 1 : 2;
    return entry->gid_type == IBV_GID_TYPE_ROCE_V2 ? 3 + reach : reach;
}

/* Gives how many, or a negative errno. The library refuses a table that is too short. */
static ssize_t read_gid_table(struct ibv_context *context, struct ibv_gid_entry **entries)
{
    ssize_t count = -EINVAL;

    for (size_t room = 32; count == -EINVAL && room <= GID_TABLE_LIMIT; room *= 2) {
        *entries = xrealloc(*entries, room, sizeof(**entries));
        count = ibv_query_gid_table(context, *entries, room, 0);
        TRACE("ibv_query_gid_table(%p, %zu) = %zd", (void *)context, room, count);
    }
    return count;
}

bool gid_choose(struct ibv_context *context, uint8_t port_num, struct ibv_gid_entry *chosen)
{
    struct ibv_gid_entry *entries = NULL;
    const ssize_t count = read_gid_table(context, &entries);
    int best = 0;

    for (ssize_t i = 0; i < count; i++) {
        if (entries[i].port_num == port_num && gid_rank(&entries[i]) > best) {
            best = gid_rank(&entries[i]);
            *chosen = entries[i];
        }
    }
    free(entries);
    return best > 0;
}

struct gid_text gid_text(const union ibv_gid *gid)
{
    struct gid_text written;

    inet_ntop(AF_INET6, gid, written.text, sizeof(written.text));
    return written;
}

void record_put_gid(struct record *record, const char *name, const union ibv_gid *gid)
{
    record_put_text(record, name, gid_text(gid).text);
}

bool call_gid(struct call *call, const char *name, union ibv_gid *gid)
{
    const char *text = record_text(call_args(call), name);

    return !text || inet_pton(AF_INET6, text, gid) == 1 ||
           call_misuse(call, "%s: '%s' is not a GID, such as fe80::1 or ::ffff:192.0.2.1", name,
                       text);
}
