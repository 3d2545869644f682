#include "drivers/verbs/device/gid.h"

#include "drivers/verbs/common/constants.h"

#include <arpa/inet.h>
#include <stdlib.h>

enum {
    GID_TABLE_LIMIT = 1024
};

#define ENTRY_MEMBER(...) MEMBER(struct ibv_gid_entry, __VA_ARGS__)
static const struct c_struct entry_layout = LAYOUT(
    struct ibv_gid_entry, ENTRY_MEMBER(gid, C_BYTES), ENTRY_MEMBER(gid_index, C_UNSIGNED),
    ENTRY_MEMBER(port_num, C_UNSIGNED), ENTRY_MEMBER(gid_type, C_CONSTANT, .constants = &gid_types),
    ENTRY_MEMBER(ndev_ifindex, C_UNSIGNED));

SIGNATURE(ibv_query_gid_ex, RETURNS_ERRNO,
          PARAMETERS(ARG_POINTER(context), ARG(port_num, C_UNSIGNED), ARG(gid_index, C_UNSIGNED),
                     ARG_OUT(entry, struct ibv_gid_entry, entry_layout), ARG(flags, C_HEX)));
SIGNATURE(ibv_query_gid_table, RETURNS_COUNT_OR_ERRNO,
          PARAMETERS(ARG_POINTER(context),
                     ARG(entries, C_STRUCT, .layout = &entry_layout, TO(struct ibv_gid_entry),
                         .count = "return", .direction = C_OUT),
                     ARG(max_entries, C_UNSIGNED), ARG(flags, C_HEX)));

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
        count = LIBRARY(ibv_query_gid_table, context, *entries, room, 0);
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
