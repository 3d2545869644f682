#include "drivers/fabric/common/session.h"

#include <utlist.h>

STATUS_SIGNATURE(fi_close, POINTER(fid));

bool handle_open(struct call *call, struct object *object, struct handle *parent,
                 bool (*open)(struct call *call, struct handle *handle))
{
    struct handle *handle = object->data;
    handle->object = object;
    handle->parent = parent;
    handle->open = open;
    if (!open(call, handle)) {
        handle_close(call, handle);
        arena_free(&handle->arena);
        return false;
    }
    DL_APPEND(session_of(call)->handles, handle);
    return true;
}

bool handle_close(struct call *call, struct handle *handle)
{
    if (!handle->fid)
        return true;
    if (!CALLED(call, fi_close, handle->fid))
        return false;
    handle->fid = NULL;
    return true;
}

bool handle_destroy(struct call *call, struct object *object)
{
    struct handle *handle = object->data;
    if (!handle_close(call, handle))
        return false;
    DL_DELETE(session_of(call)->handles, handle);
    arena_free(&handle->arena);
    return true;
}

bool handle_close_tree(struct call *call, struct handle *root)
{
    struct handle *oldest = session_of(call)->handles;
    for (struct handle *handle = oldest->prev;; handle = handle->prev) {
        if (handle->parent == root && !handle_close_tree(call, handle))
            return false;
        if (handle == oldest)
            return handle_close(call, root);
    }
}

bool handle_open_tree(struct call *call, struct handle *root)
{
    library_name_next(root->object->name);
    const bool is_open = root->fid || root->open(call, root);
    library_name_next(NULL);
    if (!is_open)
        return false;
    object_changed(root->object);
    struct handle *handle;
    DL_FOREACH(session_of(call)->handles, handle) {
        if (handle->parent == root && !handle_open_tree(call, handle))
            return false;
    }
    return true;
}

void *arg_data(const struct call *call, const char *name)
{
    const struct object *object = record_object(call_args(call), name);
    return object ? object->data : NULL;
}

void *arg_data_or_default(struct call *call, const char *name, const struct object_type *type)
{
    const struct object *object = call_object(call, name, type);
    return object ? object->data : NULL;
}
