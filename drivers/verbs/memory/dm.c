#include "drivers/verbs/memory/dm.h"

#include "drivers/verbs/device/context.h"
#include "drivers/verbs/memory/buffer.h"

struct ibv_dm *dm_of(const struct object *object)
{
    return *(struct ibv_dm **)object->data;
}

static const struct field dm_args[] = {
    F_INTEGER("length", "Its size", .required = true, AT(struct ibv_alloc_dm_attr, length)),
    F_INTEGER("log_align_req", "The logarithm of its alignment",
              AT(struct ibv_alloc_dm_attr, log_align_req)),
    CONTEXT_ROW,
    {0},
};

static bool dm_create(struct call *call, struct object *object)
{
    struct ibv_dm **dm = object->data;
    struct ibv_context *context = call_context(call);
    struct ibv_alloc_dm_attr attr = {0};

    record_to_struct(call_args(call), &attr);
    *dm = CLEAN(ibv_alloc_dm(context, &attr));
    return verbs_created(call, *dm, "ibv_alloc_dm", "%p, %zu", (void *)context, attr.length);
}

static bool dm_destroy(struct call *call, struct object *object)
{
    struct ibv_dm *dm = dm_of(object);

    return verbs_returned(call, CLEAN(ibv_free_dm(dm)), "ibv_free_dm", "%p", (void *)dm);
}

static const struct object_type dm_type = {
    .name = "dm",
    .help = "Device memory (ibv_alloc_dm)",
    .args = dm_args,
    .size = sizeof(struct ibv_dm *),
    .create = dm_create,
    .destroy = dm_destroy,
};

static const struct field copy_args[] = {
    F_OBJECT("dm", "dm", "The device memory", .required = true),
    F_INTEGER("dm_offset", "Where in it"),
    F_OBJECT("local", LOCAL_TYPES, "The host memory", .required = true),
    F_INTEGER("offset", "Where in that"),
    F_INTEGER("length", "How much; by default the rest of the host memory"),
    {0},
};

static bool copy(struct call *call, bool to_device)
{
    const struct record *args = call_args(call);
    struct ibv_dm *dm = dm_of(record_object(args, "dm"));
    const struct verbs_mr *local = record_object(args, "local")->data;
    void *host = (void *)(uintptr_t)(local->buffer + record_u64(args, "offset"));
    const size_t dm_offset = record_u64(args, "dm_offset");
    const size_t length = mr_span(local, args);
    const int returned = to_device ? CLEAN(ibv_memcpy_to_dm(dm, dm_offset, host, length))
                                   : CLEAN(ibv_memcpy_from_dm(host, dm, dm_offset, length));

    return verbs_returned(call, returned, to_device ? "ibv_memcpy_to_dm" : "ibv_memcpy_from_dm",
                          "dm %p + %zu, host %p, %zu", (void *)dm, dm_offset, host, length);
}

static bool memcpy_to_dm(struct call *call)
{
    return copy(call, true);
}

static bool memcpy_from_dm(struct call *call)
{
    return copy(call, false);
}

static const struct operation operations[] = {
    {"memcpy_to_dm", "Copies host memory to the device", copy_args, NULL, memcpy_to_dm},
    {"memcpy_from_dm", "Copies device memory to the host", copy_args, NULL, memcpy_from_dm},
    {0},
};

const struct module dm_module = {
    .types = (const struct object_type *const[]){&dm_type, NULL},
    .operations = operations,
};
