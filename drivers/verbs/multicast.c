/* Attaching queue pairs to multicast groups. */
#include "drivers/verbs/gid.h"
#include "drivers/verbs/modules.h"
#include "drivers/verbs/qp.h"

#include <stdlib.h>

struct attachment {
    struct attachment *next;
    union ibv_gid gid;
    uint16_t lid;
};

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

/* The link that points to the group's attachment, or else the list's end. */
static struct attachment **find(struct verbs_qp *qp, const struct attachment *group)
{
    struct attachment **link = &qp->attachments;

    while (*link && ((*link)->lid != group->lid ||
                     memcmp((*link)->gid.raw, group->gid.raw, sizeof(group->gid.raw)) != 0))
        link = &(*link)->next;
    return link;
}

static bool attach_mcast(struct call *call)
{
    struct verbs_qp *qp = call_qp(call);
    struct attachment group;

    if (!call_group(call, &group) ||
        !verbs_returned(call, CLEAN(ibv_attach_mcast(qp->qp, &group.gid, group.lid)),
                        "ibv_attach_mcast", "%p, %s, %#x", (void *)qp->qp,
                        gid_text(&group.gid).text, group.lid))
        return false;

    struct attachment **link = find(qp, &group);
    if (!*link) {
        *link = xcalloc(1, sizeof(**link));
        **link = group;
    }
    return true;
}

static bool detach(struct call *call, struct verbs_qp *qp, struct attachment group)
{
    if (!verbs_returned(call, CLEAN(ibv_detach_mcast(qp->qp, &group.gid, group.lid)),
                        "ibv_detach_mcast", "%p, %s, %#x", (void *)qp->qp,
                        gid_text(&group.gid).text, group.lid))
        return false;

    struct attachment **link = find(qp, &group);
    struct attachment *attachment = *link;
    if (attachment)
        *link = attachment->next;
    free(attachment);
    return true;
}

static bool detach_mcast(struct call *call)
{
    struct attachment group;

    return call_group(call, &group) && detach(call, call_qp(call), group);
}

bool qp_detach_all(struct call *call, struct verbs_qp *qp)
{
    while (qp->attachments) {
        if (!detach(call, qp, *qp->attachments))
            return false;
    }
    return true;
}

static const struct operation operations[] = {
    {"attach_mcast", "Attaches a queue pair to a multicast group", group_args, NULL, attach_mcast},
    {"detach_mcast", "Detaches it again", group_args, NULL, detach_mcast},
    {0},
};

const struct module multicast_module = {.operations = operations};
