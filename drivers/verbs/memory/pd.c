#include "drivers/verbs/memory/pd.h"

#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/context.h"

#include <fcntl.h>
#include <unistd.h>

struct verbs_pd {
    struct ibv_pd *pd;
    bool imported;
};

struct ibv_pd *pd_of(const struct object *object)
{
    return ((const struct verbs_pd *)object->data)->pd;
}

static SIGNATURE(ibv_alloc_pd, RETURNS_POINTER, PARAMETERS(ARG_POINTER(context)),
                 .result = {NEW_RESOURCE("pd")});
static SIGNATURE(ibv_import_pd, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(context), ARG(pd_handle, C_UNSIGNED)),
                 .result = {NEW_RESOURCE("pd")});
static SIGNATURE(ibv_dealloc_pd, RETURNS_ERRNO, PARAMETERS(ARG_FREED(pd)));
static SIGNATURE(ibv_unimport_pd, RETURNS_NOTHING, PARAMETERS(ARG_FREED(pd)));

static const struct field pd_args[] = {
    CONTEXT_ROW,
    F_INTEGER("pd_handle", "Imports the domain with this handle (ibv_import_pd)", .width = 4),
    {0},
};

static const struct field pd_fields[] = {F_INTEGER("handle", "The kernel's handle"), {0}};

static bool pd_create(struct call *call, struct object *object)
{
    struct verbs_pd *data = object->data;
    struct ibv_context *context = call_context(call);
    const uint32_t handle = record_u64(call_args(call), "pd_handle");

    data->imported = record_has(call_args(call), "pd_handle");
    if (data->imported) {
        data->pd = MADE(call, ibv_import_pd, context, handle);
        return data->pd != NULL;
    }
    data->pd = MADE(call, ibv_alloc_pd, context);
    return data->pd != NULL;
}

static void pd_describe(const struct object *object, struct record *fields)
{
    record_put_u64(fields, "handle", pd_of(object)->handle);
}

static bool pd_destroy(struct call *call, struct object *object)
{
    const struct verbs_pd *data = object->data;

    if (data->imported) {
        LIBRARY_VOID(ibv_unimport_pd, data->pd);
        return true;
    }
    return CALLED(call, ibv_dealloc_pd, data->pd);
}

static const struct object_type pd_type = {
    .name = "pd",
    .help = "A protection domain (ibv_alloc_pd)",
    .args = pd_args,
    .fields = pd_fields,
    .size = sizeof(struct verbs_pd),
    .has_default = true,
    .create = pd_create,
    .describe = pd_describe,
    .destroy = pd_destroy,
};

struct ibv_pd *call_pd(struct call *call)
{
    const struct object *object = call_object(call, "pd", &pd_type);

    return object ? pd_of(object) : NULL;
}

static const struct c_struct td_attr_layout =
    LAYOUT(struct ibv_td_init_attr, MEMBER(struct ibv_td_init_attr, comp_mask, C_HEX));

static SIGNATURE(ibv_alloc_td, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_IN(init_attr, struct ibv_td_init_attr, td_attr_layout)),
                 .result = {NEW_RESOURCE("td")});
static SIGNATURE(ibv_dealloc_td, RETURNS_ERRNO, PARAMETERS(ARG_FREED(td)));

static const struct field td_args[] = {CONTEXT_ROW, {0}};

static bool td_create(struct call *call, struct object *object)
{
    struct ibv_td **td = object->data;
    struct ibv_context *context = call_context(call);
    struct ibv_td_init_attr attr = {0};

    *td = MADE(call, ibv_alloc_td, context, &attr);
    return *td != NULL;
}

static bool td_destroy(struct call *call, struct object *object)
{
    struct ibv_td **td = object->data;

    return CALLED(call, ibv_dealloc_td, *td);
}

static const struct object_type td_type = {
    .name = "td",
    .help = "A thread domain (ibv_alloc_td)",
    .args = td_args,
    .size = sizeof(struct ibv_td *),
    .create = td_create,
    .destroy = td_destroy,
};

static const struct c_struct parent_attr_layout = LAYOUT(
    struct ibv_parent_domain_init_attr, MEMBER(struct ibv_parent_domain_init_attr, pd, C_POINTER),
    MEMBER(struct ibv_parent_domain_init_attr, td, C_POINTER));

static SIGNATURE(ibv_alloc_parent_domain, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_IN(attr, struct ibv_parent_domain_init_attr, parent_attr_layout)),
                 .result = {NEW_RESOURCE("parent_domain")});

static const struct field parent_domain_args[] = {
    F_OBJECT("pd", "pd", "The protection domain that it extends"),
    F_OBJECT("td", "td", "Its thread domain"),
    {0},
};

static bool parent_domain_create(struct call *call, struct object *object)
{
    struct verbs_pd *data = object->data;
    const struct object *td = record_object(call_args(call), "td");
    struct ibv_parent_domain_init_attr attr = {
        .pd = call_pd(call),
        .td = td ? *(struct ibv_td **)td->data : NULL,
    };

    if (!attr.pd)
        return false;
    data->pd = MADE(call, ibv_alloc_parent_domain, attr.pd->context, &attr);
    return data->pd != NULL;
}

static const struct object_type parent_domain_type = {
    .name = "parent_domain",
    .help = "A domain that stands in for a protection domain (ibv_alloc_parent_domain)",
    .args = parent_domain_args,
    .size = sizeof(struct verbs_pd),
    .create = parent_domain_create,
    .destroy = pd_destroy,
};

static CONSTANT_SET(open_flags, CONSTANT(O_, CREAT), CONSTANT(O_, EXCL));

static CONSTANT_SET(xrcd_mask, CONSTANT(IBV_XRCD_INIT_ATTR_, FD),
                    CONSTANT(IBV_XRCD_INIT_ATTR_, OFLAGS));

static const struct c_struct xrcd_attr_layout =
    LAYOUT(struct ibv_xrcd_init_attr,
           MEMBER(struct ibv_xrcd_init_attr, comp_mask, C_FLAGS, .constants = &xrcd_mask),
           MEMBER(struct ibv_xrcd_init_attr, fd, C_SIGNED),
           MEMBER(struct ibv_xrcd_init_attr, oflags, C_FLAGS, .constants = &open_flags));

static SIGNATURE(ibv_open_xrcd, RETURNS_POINTER,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_IN(xrcd_init_attr, struct ibv_xrcd_init_attr, xrcd_attr_layout)),
                 .result = {NEW_RESOURCE("xrcd")});
static SIGNATURE(ibv_close_xrcd, RETURNS_ERRNO, PARAMETERS(ARG_FREED(xrcd)));

static const struct field xrcd_args[] = {
    F_TEXT("path", "The file, made if need be, by which processes share the domain"),
    F_FLAGS("oflags", open_flags, "Whether it must or may be new", .fallback = "creat", .width = 4),
    CONTEXT_ROW,
    {0},
};

static bool xrcd_create(struct call *call, struct object *object)
{
    struct ibv_xrcd **xrcd = object->data;
    struct ibv_context *context = call_context(call);
    const char *path = record_text(call_args(call), "path");
    struct ibv_xrcd_init_attr attr = {
        .comp_mask = IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS,
        .fd = path ? open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600) : -1,
        .oflags = record_u64(call_args(call), "oflags"),
    };

    if (path && attr.fd < 0)
        return call_misuse(call, "path: %s: %s", path, strerror(errno));
    *xrcd = MADE(call, ibv_open_xrcd, context, &attr);
    if (path)
        close(attr.fd);
    return *xrcd != NULL;
}

static bool xrcd_destroy(struct call *call, struct object *object)
{
    struct ibv_xrcd **xrcd = object->data;

    return CALLED(call, ibv_close_xrcd, *xrcd);
}

static const struct object_type xrcd_type = {
    .name = "xrcd",
    .help = "An XRC domain (ibv_open_xrcd)",
    .args = xrcd_args,
    .size = sizeof(struct ibv_xrcd *),
    .has_default = true,
    .create = xrcd_create,
    .destroy = xrcd_destroy,
};

struct ibv_xrcd *call_xrcd(struct call *call)
{
    const struct object *object = call_object(call, "xrcd", &xrcd_type);

    return object ? *(struct ibv_xrcd **)object->data : NULL;
}

const struct module pd_module = {
    .types = (const struct object_type *const[]){&pd_type, &td_type, &parent_domain_type,
                                                 &xrcd_type, NULL},
};
