#include "drivers/verbs/device/context.h"

#include "drivers/verbs/device/cm_id.h"
#include "drivers/verbs/device/session.h"
#include "drivers/verbs/device/targets.h"

#include <fcntl.h>
#include <unistd.h>

static SIGNATURE(ibv_import_device, RETURNS_POINTER, PARAMETERS(ARG(cmd_fd, C_SIGNED)),
                 .result = {NEW_RESOURCE("context")});

struct verbs_context_data {
    struct ibv_context *context;
    bool borrowed; /* librdmacm's */
};

struct ibv_context *call_context(const struct call *call)
{
    const struct object *named = record_object(call_args(call), "context");
    const struct verbs_session *session = call_session(call);

    return named ? ((const struct verbs_context_data *)named->data)->context : session->context;
}

static const struct field context_args[] = {
    F_BOOL("import", "Shares the peer's own opening, through ibv_import_device"),
    F_OBJECT("cm_id", "cm_id", "Stands for this identifier's `verbs`, which librdmacm opened"),
    {0},
};

static struct ibv_context *import_device(struct call *call, const struct ibv_context *original)
{
    const int fd = fcntl(original->cmd_fd, F_DUPFD_CLOEXEC, 0);

    if (fd < 0) {
        call_errno(call, errno, "dup");
        return NULL;
    }
    struct ibv_context *context = MADE(call, ibv_import_device, fd);
    if (!context)
        close(fd);
    return context;
}

static bool context_create(struct call *call, struct object *object)
{
    const struct verbs_session *session = call_session(call);
    const struct object *cm = record_object(call_args(call), "cm_id");
    struct verbs_context_data *data = object->data;

    if (cm) {
        data->borrowed = true;
        data->context = ((const struct verbs_cm_id *)cm->data)->id->verbs;
        if (!data->context)
            return call_misuse(call, "%s is not bound to a device yet", cm->name);
        library_name(data->context, object->name);
        return true;
    }
    if (record_bool(call_args(call), "import"))
        data->context = import_device(call, session->context);
    else
        data->context = open_device(call, session->context->device);
    return data->context != NULL;
}

static bool context_destroy(struct call *call, struct object *object)
{
    const struct verbs_context_data *data = object->data;

    return data->borrowed || CALLED(call, ibv_close_device, data->context);
}

static const struct object_type context_type = {
    .name = "context",
    .help = "Another opening of the target's device (ibv_open_device)",
    .args = context_args,
    .size = sizeof(struct verbs_context_data),
    .create = context_create,
    .destroy = context_destroy,
};

const struct module context_module = {
    .types = (const struct object_type *const[]){&context_type, NULL},
};
