#include "drivers/verbs/device/query.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/attributes.h"
#include "drivers/verbs/device/context.h"
#include "drivers/verbs/device/session.h"

#include <endian.h>

static CONSTANT_SET(fork_states, CONSTANT(IBV_FORK_, DISABLED), CONSTANT(IBV_FORK_, ENABLED),
                    CONSTANT(IBV_FORK_, UNNEEDED));

static const struct field device_results[] = {DEVICE_ROWS, {0}};
static const struct field extended_results[] = {DEVICE_ROWS, EXTENDED_ROWS, {0}};
static const struct field port_results[] = {PORT_ROWS, {0}};

static const struct field context_args[] = {CONTEXT_ROW, {0}};

static bool query_device(struct call *call)
{
    struct ibv_context *context = call_context(call);
    struct ibv_device_attr_ex attr;

    POISON(attr);
    if (!verbs_returned(call, CLEAN(ibv_query_device(context, &attr.orig_attr)), "ibv_query_device",
                        "%p", (void *)context))
        return false;
    record_put_device(call_result(call), &attr);
    return true;
}

static const struct field query_device_ex_args[] = {
    CONTEXT_ROW,
    F_INTEGER("comp_mask", "The input's mask; no bit is defined", .width = 4),
    {0},
};

static bool query_device_ex(struct call *call)
{
    struct ibv_context *context = call_context(call);
    const struct ibv_query_device_ex_input input = {record_u64(call_args(call), "comp_mask")};
    struct ibv_device_attr_ex attr;

    POISON(attr);
    if (!verbs_returned(call, CLEAN(ibv_query_device_ex(context, &input, &attr)),
                        "ibv_query_device_ex", "%p", (void *)context))
        return false;
    record_put_device(call_result(call), &attr);
    return true;
}

static const struct field query_port_args[] = {
    F_INTEGER("port_num", "The port; by default the target's", .width = 1),
    CONTEXT_ROW,
    {0},
};

static bool query_port(struct call *call)
{
    const struct verbs_session *session = call_session(call);
    struct ibv_context *context = call_context(call);
    const uint8_t port_num = record_u64_or(call_args(call), "port_num", session->port_num);
    struct ibv_port_attr attr;

    POISON(attr);
    if (!verbs_returned(call, CLEAN(ibv_query_port(context, port_num, &attr)), "ibv_query_port",
                        "%p, %u", (void *)context, port_num))
        return false;
    record_from_struct(call_result(call), &attr);
    return true;
}

static const struct field clock_results[] = {
    F_INTEGER("raw_clock", "The device's clock, in its own cycles"),
    {0},
};

static bool query_rt_values_ex(struct call *call)
{
    struct ibv_context *context = call_context(call);
    struct ibv_values_ex values;

    POISON(values);
    values.comp_mask = IBV_VALUES_MASK_RAW_CLOCK;
    if (!verbs_returned(call, CLEAN(ibv_query_rt_values_ex(context, &values)),
                        "ibv_query_rt_values_ex", "%p", (void *)context))
        return false;
    record_put_u64(call_result(call), "raw_clock",
                   (uint64_t)values.raw_clock.tv_sec * NS_PER_S + values.raw_clock.tv_nsec);
    return true;
}

static const struct field list_results[] = {
    F_INTEGER("num_devices", "How many devices the library counted"),
    F_TEXT("names", "Those in its list", .list = true),
    {0},
};

static bool get_device_list(struct call *call)
{
    int count;

    POISON(count);
    struct ibv_device **list = CLEAN(ibv_get_device_list(&count));
    TRACE("ibv_get_device_list() = %p, %d devices", (void *)list, count);
    if (!list)
        return call_errno(call, errno, "ibv_get_device_list");
    record_put_u64(call_result(call), "num_devices", count);
    for (struct ibv_device **device = list; *device; device++)
        record_put_text(call_result(call), "names", ibv_get_device_name(*device));
    ibv_free_device_list(list);
    return true;
}

static const struct field guid_results[] = {
    F_INTEGER("guid", "The GUID, in host order", .hex = true),
    {0},
};

static bool get_device_guid(struct call *call)
{
    struct ibv_device *device = call_context(call)->device;
    const uint64_t guid = be64toh(ibv_get_device_guid(device));

    TRACE("ibv_get_device_guid(%s) = %#llx", device->name, (unsigned long long)guid);
    record_put_u64(call_result(call), "guid", guid);
    return true;
}

static const struct field index_results[] = {
    F_INTEGER("index", "The kernel's index, or -1 if it has none", .is_signed = true),
    {0},
};

static bool get_device_index(struct call *call)
{
    struct ibv_device *device = call_context(call)->device;
    const int index = ibv_get_device_index(device);

    TRACE("ibv_get_device_index(%s) = %d", device->name, index);
    record_put_u64(call_result(call), "index", index);
    return true;
}

static const struct field fork_results[] = {
    F_ENUM("fork_status", fork_states, "Whether regions are safe from fork"),
    {0},
};

static bool is_fork_initialized(struct call *call)
{
    const enum ibv_fork_status status = ibv_is_fork_initialized();

    TRACE("ibv_is_fork_initialized() = %d", status);
    record_put_u64(call_result(call), "fork_status", status);
    return true;
}

static const struct operation operations[] = {
    {"query_device", "Reads the device's attributes", context_args, device_results, query_device},
    {"query_device_ex", "Reads the device's extended attributes", query_device_ex_args,
     extended_results, query_device_ex},
    {"query_port", "Reads a port's attributes", query_port_args, port_results, query_port},
    {"query_rt_values_ex", "Reads the device's clock", context_args, clock_results,
     query_rt_values_ex},
    {"get_device_list", "Lists the devices", context_args, list_results, get_device_list},
    {"get_device_guid", "Gives the device's GUID", context_args, guid_results, get_device_guid},
    {"get_device_index", "Gives the device's index", context_args, index_results, get_device_index},
    {"is_fork_initialized", "Says how fork is handled; set RDMAV_FORK_SAFE in `env` to enable it",
     context_args, fork_results, is_fork_initialized},
    {0},
};

const struct module query_module = {.operations = operations};
