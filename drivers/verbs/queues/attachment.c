#include "drivers/verbs/queues/attachment.h"

#include <stdlib.h>

static SIGNATURE(ibv_attach_mcast, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(qp), ARG(gid, C_BYTES, TO(union ibv_gid)),
                            ARG(lid, C_HEX)));
static SIGNATURE(ibv_detach_mcast, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(qp), ARG(gid, C_BYTES, TO(union ibv_gid)),
                            ARG(lid, C_HEX)));

/* The link that points to the group's attachment, or else the list's end. */
static struct attachment **find(struct attachment **link, const struct attachment *group)
{
    while (*link && ((*link)->lid != group->lid ||
                     memcmp((*link)->gid.raw, group->gid.raw, sizeof(group->gid.raw)) != 0))
        link = &(*link)->next;
    return link;
}

bool attachment_add(struct call *call, struct ibv_qp *qp, struct attachment **list,
                    struct attachment group)
{
    if (!CALLED(call, ibv_attach_mcast, qp, &group.gid, group.lid))
        return false;

    struct attachment **link = find(list, &group);
    if (!*link) {
        *link = xcalloc(1, sizeof(**link));
        **link = group;
    }
    return true;
}

bool attachment_remove(struct call *call, struct ibv_qp *qp, struct attachment **list,
                       struct attachment group)
{
    if (!CALLED(call, ibv_detach_mcast, qp, &group.gid, group.lid))
        return false;

    struct attachment **link = find(list, &group);
    struct attachment *attachment = *link;
    if (attachment)
        *link = attachment->next;
    free(attachment);
    return true;
}

bool attachment_remove_all(struct call *call, struct ibv_qp *qp, struct attachment **list)
{
    while (*list) {
        if (!attachment_remove(call, qp, list, **list))
            return false;
    }
    return true;
}
