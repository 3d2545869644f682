#include "drivers/verbs/device/gid.h"

#include "drivers/sdk/driver.h"
#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/common/gid_address.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    GID_TABLE_LIMIT = 1024,
    USABLE_RANK = 10,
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

struct gid_table gid_table_read(struct ibv_context *context, uint8_t port_num)
{
    struct gid_table table = {0};
    const ssize_t count = read_gid_table(context, &table.entries);

    table.error = count < 0 ? (int)-count : 0;
    for (ssize_t i = 0; i < count; i++) {
        if (table.entries[i].port_num == port_num && gid_rank(&table.entries[i]) > 0)
            table.entries[table.count++] = table.entries[i];
    }
    return table;
}

static struct gid_fault describe_fault(const char *cause, const char *remedy_start,
                                       const char *remedy_end, uint32_t ifindex)
{
    char interface[IF_NAMESIZE] = "INTERFACE";
    struct gid_fault fault;

    if_indextoname(ifindex, interface);
    snprintf(fault.cause, sizeof(fault.cause), "%s %s", interface, cause);
    snprintf(fault.remedy, sizeof(fault.remedy), "%s%s%s", remedy_start, interface, remedy_end);
    return fault;
}

/* The kernel lists a link-local GID for every interface, whether or not it has that address. */
struct gid_fault gid_fault(const struct ibv_gid_entry *gid)
{
    /* Only RoCE v2 goes through the host's IP routes. */
    switch (gid->gid_type == IBV_GID_TYPE_ROCE_V2 ? gid_address_state(gid) : ADDRESS_PRESENT) {
    case ADDRESS_INTERFACE_DOWN:
        return describe_fault("is down", "sudo ip link set ", " up", gid->ndev_ifindex);
    case ADDRESS_IPV6_OFF:
        return describe_fault("has IPv6 turned off", "sudo ip address add ADDRESS/PREFIX dev ", "",
                              gid->ndev_ifindex);
    case ADDRESS_ABSENT:
        return describe_fault("does not have that address",
                              "sudo ip address add ADDRESS/PREFIX dev ", "", gid->ndev_ifindex);
    default:
        return (struct gid_fault){0};
    }
}

const struct ibv_gid_entry *gid_best(const struct gid_table *table)
{
    const struct ibv_gid_entry *best = NULL;
    int best_rank = 0;

    for (const struct ibv_gid_entry *entry = table->entries; entry < table->entries + table->count;
         entry++) {
        if (gid_rank(entry) + USABLE_RANK <= best_rank)
            continue;

        const int rank = gid_rank(entry) + (gid_fault(entry).cause[0] ? 0 : USABLE_RANK);
        if (rank > best_rank) {
            best_rank = rank;
            best = entry;
        }
    }
    return best;
}

static bool pick_best(struct call *call, struct ibv_context *context, uint8_t port_num,
                      struct ibv_gid_entry *gid)
{
    struct gid_table table = gid_table_read(context, port_num);
    const struct ibv_gid_entry *best = gid_best(&table);

    if (best)
        *gid = *best;
    free(table.entries);
    if (table.error)
        return call_fail(call, "the GIDs of %s cannot be read: %s", call_target(call),
                         strerror(table.error));
    if (table.count == 0)
        return call_fail(call, "%s has no usable GID: give its network interface an address",
                         call_target(call));

    const struct gid_fault fault = gid_fault(gid);
    return !fault.cause[0] ||
           call_fail(call, "%s has no usable GID: GID %u is %s, and %s", call_target(call),
                     gid->gid_index, gid_text(&gid->gid).text, fault.cause);
}

static bool pick_index(struct call *call, struct ibv_context *context, uint8_t port_num,
                       int table_length, struct ibv_gid_entry *gid)
{
    const uint32_t index = record_u64(driver_options(), "gid-index");
    const char *target = call_target(call);

    if (index >= (uint32_t)table_length)
        return call_misuse(call, "--gid-index: %s has no GID %u: its table ends at %d", target,
                           index, table_length - 1);

    const int returned = LIBRARY(ibv_query_gid_ex, context, port_num, index, gid, 0);
    const int error = returned ? library_error(&signature_of_ibv_query_gid_ex, returned) : 0;
    if (error || gid_rank(gid) == 0)
        return call_misuse(call, "--gid-index: %s has no GID %u: %s", target, index,
                           error && error != ENODATA ? strerror(error) : "that entry is empty");

    const struct gid_fault fault = gid_fault(gid);
    return !fault.cause[0] ||
           call_misuse(call, "--gid-index: GID %u of %s is unusable: it is %s, and %s", index,
                       target, gid_text(&gid->gid).text, fault.cause);
}

bool gid_pick(struct call *call, struct ibv_context *context, uint8_t port_num, int table_length,
              struct ibv_gid_entry *gid)
{
    return record_has(driver_options(), "gid-index")
               ? pick_index(call, context, port_num, table_length, gid)
               : pick_best(call, context, port_num, gid);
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
