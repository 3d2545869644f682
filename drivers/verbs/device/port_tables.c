#include "drivers/verbs/device/port_tables.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/context.h"
#include "drivers/verbs/device/gid.h"
#include "drivers/verbs/device/session.h"

#include <arpa/inet.h>

static SIGNATURE(ibv_query_gid, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(context), ARG(port_num, C_UNSIGNED), ARG(index, C_SIGNED),
                            ARG(gid, C_BYTES, TO(union ibv_gid), .direction = C_OUT)));
static SIGNATURE(ibv_query_pkey, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(context), ARG(port_num, C_UNSIGNED), ARG(index, C_SIGNED),
                            ARG(pkey, C_HEX, .big_endian = true, TO(__be16), .direction = C_OUT)));
static SIGNATURE(ibv_get_pkey_index, RETURNS_VALUE,
                 PARAMETERS(ARG_POINTER(context), ARG(port_num, C_UNSIGNED),
                            ARG(pkey, C_HEX, .big_endian = true)),
                 .result = {.form = C_SIGNED});

static uint32_t call_port_num(const struct call *call)
{
    const struct verbs_session *session = call_session(call);

    return record_u64_or(call_args(call), "port_num", session->port_num);
}

static uint32_t call_gid_index(const struct call *call, const char *name)
{
    const struct verbs_session *session = call_session(call);

    return record_u64_or(call_args(call), name, session->gid.gid_index);
}

#define PORT_ROW(bytes) F_INTEGER("port_num", "The port; by default the target's", .width = (bytes))
#define GID_ROW F_TEXT("gid", "The GID, written as an IPv6 address")

static const struct field query_gid_args[] = {
    F_INTEGER("index", "The entry; by default the one in use", .width = sizeof(int)),
    PORT_ROW(1),
    CONTEXT_ROW,
    {0},
};

static const struct field query_gid_results[] = {GID_ROW, {0}};

static bool query_gid(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const uint8_t port_num = call_port_num(call);
    const int index = call_gid_index(call, "index");
    union ibv_gid gid;

    poison(&gid, sizeof(gid));
    if (!CALLED(call, ibv_query_gid, context, port_num, index, &gid))
        return false;
    record_put_gid(call_result(call), "gid", &gid);
    return true;
}

#define FLAGS_ROW F_INTEGER("flags", "Extra fields to query; none are defined", .width = 4)

static const struct field query_gid_ex_args[] = {
    F_INTEGER("gid_index", "The entry; by default the one in use", .width = 4),
    PORT_ROW(4),
    FLAGS_ROW,
    CONTEXT_ROW,
    {0},
};

#define ENTRY_ROWS                                                                                 \
    GID_ROW, F_INTEGER("gid_index", "The entry's index", AT(struct ibv_gid_entry, gid_index)),     \
        F_INTEGER("port_num", "Its port", AT(struct ibv_gid_entry, port_num)),                     \
        F_ENUM("gid_type", gid_types, "Its type", AT(struct ibv_gid_entry, gid_type)),             \
        F_INTEGER("ndev_ifindex", "Its network interface, or 0",                                   \
                  AT(struct ibv_gid_entry, ndev_ifindex))

static const struct field query_gid_ex_results[] = {ENTRY_ROWS, {0}};

static void put_entry(struct record *result, const struct ibv_gid_entry *entry)
{
    record_from_struct(result, entry);
    record_put_gid(result, "gid", &entry->gid);
}

static bool query_gid_ex(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const uint32_t port_num = call_port_num(call);
    const uint32_t index = call_gid_index(call, "gid_index");
    const uint32_t flags = record_u64(call_args(call), "flags");
    struct ibv_gid_entry entry;

    poison(&entry, sizeof(entry));
    if (!CALLED(call, ibv_query_gid_ex, context, port_num, index, &entry, flags))
        return false;
    put_entry(call_result(call), &entry);
    return true;
}

static const struct field query_gid_table_args[] = {
    F_INTEGER("max_entries", "The room in the array", .fallback = "1024", .width = 2),
    F_INTEGER("gid_index", "The entry to give; by default the one in use", .width = 4),
    PORT_ROW(4),
    FLAGS_ROW,
    CONTEXT_ROW,
    {0},
};

static const struct field query_gid_table_results[] = {
    F_INTEGER("num_entries", "How many valid entries all the ports have"),
    ENTRY_ROWS,
    {0},
};

static bool query_gid_table(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const size_t room = record_u64(call_args(call), "max_entries");
    struct ibv_gid_entry *entries = call_alloc(call, room + 1, sizeof(*entries));

    poison(entries, room * sizeof(*entries));
    const ssize_t count =
        LIBRARY(ibv_query_gid_table, context, entries, room, record_u64(call_args(call), "flags"));
    if (count < 0)
        return library_called(call, &signature_of_ibv_query_gid_table, count);
    if ((size_t)count > room)
        return call_fail(call, "ibv_query_gid_table gave %zd entries in room for %zu", count, room);

    record_put_u64(call_result(call), "num_entries", count);
    for (ssize_t i = 0; i < count; i++) {
        if (entries[i].port_num == call_port_num(call) &&
            entries[i].gid_index == call_gid_index(call, "gid_index"))
            put_entry(call_result(call), &entries[i]);
    }
    return true;
}

static const struct field query_pkey_args[] = {
    F_INTEGER("index", "The entry", .width = sizeof(int)),
    PORT_ROW(1),
    CONTEXT_ROW,
    {0},
};

static const struct field query_pkey_results[] = {
    F_INTEGER("pkey", "The P_Key, in host order", .hex = true),
    {0},
};

static bool query_pkey(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const uint8_t port_num = call_port_num(call);
    const int index = record_u64(call_args(call), "index");
    __be16 pkey;

    poison(&pkey, sizeof(pkey));
    if (!CALLED(call, ibv_query_pkey, context, port_num, index, &pkey))
        return false;
    record_put_u64(call_result(call), "pkey", ntohs(pkey));
    return true;
}

static const struct field get_pkey_index_args[] = {
    F_INTEGER("pkey", "The P_Key, in host order", .required = true, .width = 2, .hex = true),
    PORT_ROW(1),
    CONTEXT_ROW,
    {0},
};

static const struct field get_pkey_index_results[] = {
    F_INTEGER("index", "Its entry, or -1 if the table lacks it", .is_signed = true),
    {0},
};

static bool get_pkey_index(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const uint16_t pkey = record_u64(call_args(call), "pkey");
    const int index = LIBRARY(ibv_get_pkey_index, context, call_port_num(call), htons(pkey));

    record_put_u64(call_result(call), "index", index);
    return true;
}

static const struct operation operations[] = {
    {"query_gid", "Reads an entry of the GID table", query_gid_args, query_gid_results, query_gid},
    {"query_gid_ex", "Reads an entry of the GID table, with its type", query_gid_ex_args,
     query_gid_ex_results, query_gid_ex},
    {"query_gid_table", "Reads every port's GID table, and gives one entry of it",
     query_gid_table_args, query_gid_table_results, query_gid_table},
    {"query_pkey", "Reads an entry of the P_Key table", query_pkey_args, query_pkey_results,
     query_pkey},
    {"get_pkey_index", "Finds a P_Key in the table", get_pkey_index_args, get_pkey_index_results,
     get_pkey_index},
    {0},
};

const struct module port_tables_module = {.operations = operations};
