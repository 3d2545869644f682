#include "drivers/verbs/memory/dm.h"

#include "drivers/verbs/device/context.h"
#include "drivers/verbs/memory/buffer.h"

static const struct c_struct dm_attr_layout =
    LAYOUT(struct ibv_alloc_dm_attr, MEMBER(struct ibv_alloc_dm_attr, length, C_UNSIGNED),
           MEMBER(struct ibv_alloc_dm_attr, log_align_req, C_UNSIGNED));

static SIGNATURE(ibv_alloc_dm, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_IN(attr, struct ibv_alloc_dm_attr, dm_attr_layout)),
                 .result = {NEW_RESOURCE("dm")});
static SIGNATURE(ibv_free_dm, RETURNS_ERRNO, PARAMETERS(ARG_FREED(dm)));
static SIGNATURE(ibv_memcpy_to_dm, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(dm), ARG(dm_offset, C_UNSIGNED), ARG_POINTER(host_addr),
                            ARG(length, C_UNSIGNED)));
static SIGNATURE(ibv_memcpy_from_dm, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(host_addr), ARG_POINTER(dm), ARG(dm_offset, C_UNSIGNED),
                            ARG(length, C_UNSIGNED)));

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
    *dm = MADE(call, ibv_alloc_dm, context, &attr);
    return *dm != NULL;
}

static bool dm_destroy(struct call *call, struct object *object)
{
    struct ibv_dm *dm = dm_of(object);

    return CALLED(call, ibv_free_dm, dm);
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

    return to_device ? CALLED(call, ibv_memcpy_to_dm, dm, dm_offset, host, length)
                     : CALLED(call, ibv_memcpy_from_dm, host, dm, dm_offset, length);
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
