#include "drivers/agent/system/scratch.h"
#include "drivers/host/programs/modules.h"
#include "drivers/sdk/call.h"
#include "drivers/sdk/object.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct tmpdir {
    char path[PATH_MAX];
};

static bool create_tmpdir(struct call *call, struct object *object)
{
    struct tmpdir *tmpdir = object->data;
    char *path = scratch_new_folder();

    if (!path)
        return call_errno(call, errno, "mkdtemp");
    snprintf(tmpdir->path, sizeof(tmpdir->path), "%s", path);
    free(path);
    return true;
}

static void describe_tmpdir(const struct object *object, struct record *fields)
{
    const struct tmpdir *tmpdir = object->data;

    record_put_text(fields, "path", tmpdir->path);
}

static bool destroy_tmpdir(struct call *call, struct object *object)
{
    const struct tmpdir *tmpdir = object->data;

    return remove_tree(tmpdir->path) || call_errno(call, errno, "removing %s", tmpdir->path);
}

static const struct object_type tmpdir_type = {
    .name = "tmpdir",
    .help = "An empty folder, which is removed with all that is in it.",
    .fields = (const struct field[]){F_TEXT("path", "Its absolute path."), {0}},
    .size = sizeof(struct tmpdir),
    .create = create_tmpdir,
    .describe = describe_tmpdir,
    .destroy = destroy_tmpdir,
};

const struct module tmpdir_module = {
    .types = (const struct object_type *const[]){&tmpdir_type, NULL},
};
