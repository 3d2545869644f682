#include "drivers/verbs/connect/multicast.h"

#include "drivers/verbs/device/gid.h"
#include "drivers/verbs/queues/attachment.h"
#include "drivers/verbs/queues/qp.h"

static const struct field group_args[] = {
    F_OBJECT("qp", "qp", "The queue pair", .required = true),
    F_TEXT("gid", "The group's GID, such as ff0e::1", .required = true),
    F_INTEGER("lid", "The group's LID", .fallback = "0xc000", .width = 2, .hex = true),
    {0},
};

static bool call_group(struct call *call, struct attachment *group)
{
    *group = (struct attachment){.lid = record_u64(call_args(call), "lid")};
    return call_gid(call, "gid", &group->gid);
}

static bool attach_mcast(struct call *call)
{
    struct verbs_qp *qp = call_qp(call);
    struct attachment group;

    return call_group(call, &group) && attachment_add(call, qp->qp, &qp->attachments, group);
}

static bool detach_mcast(struct call *call)
{
    struct verbs_qp *qp = call_qp(call);
    struct attachment group;

    return call_group(call, &group) && attachment_remove(call, qp->qp, &qp->attachments, group);
}

static const struct operation operations[] = {
    {"attach_mcast", "Attaches a queue pair to a multicast group", group_args, NULL, attach_mcast},
    {"detach_mcast", "Detaches it again", group_args, NULL, detach_mcast},
    {0},
};

const struct module multicast_module = {.operations = operations};
