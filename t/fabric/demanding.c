/*
 * Makes a software provider as demanding as hardware, to prove that the driver honours the modes
 * that no provider here needs. It aborts, saying why, when the application breaks one of them.
 */
#include "t/mutants/fabric_tables.h"

#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>
#include <stdbool.h>
#include <stdio.h>

#define MODES FI_CONTEXT2
#define MR_MODES (FI_MR_LOCAL | FI_MR_ENDPOINT | FI_MR_RAW | FI_MR_RMA_EVENT)
/* Keys that were mapped carry this, and raw keys are this much longer than the provider's. */
#define MAPPED (UINT64_C(0x5a) << 32)
#define RAW_PADDING 8

struct region {
    struct fid_mr *mr;
    const unsigned char *start;
    size_t length;
    uint64_t key;
    void *desc;
    uint64_t flags;
    struct fid *endpoint;
    bool enabled;
    struct region *next;
};

static struct region *regions;
static size_t mapped_keys;

static void demand(bool met, const char *rule)
{
    if (met)
        return;
    fprintf(stderr, "demanding provider: %s\n", rule);
    abort();
}

static struct region **link_of(const struct fid *fid)
{
    struct region **link = &regions;
    while (&(*link)->mr->fid != fid)
        link = &(*link)->next;
    return link;
}

/* Gives the provider's own descriptor. */
static void *check_local(const struct fid_ep *ep, const void *buf, size_t len, void *desc,
                         void *context)
{
    const struct region *region = desc;
    const unsigned char *bytes = buf;
    demand(context != NULL, "FI_CONTEXT2: no context");
    memset(context, 0xcc, sizeof(struct fi_context2));
    if (len == 0)
        return NULL;
    demand(region && bytes >= region->start && bytes + len <= region->start + region->length,
           "FI_MR_LOCAL: the descriptor does not cover the buffer");
    demand(region->enabled && region->endpoint == &ep->fid,
           "FI_MR_ENDPOINT: the region is not enabled for this endpoint");
    return region->desc;
}

static uint64_t check_key(uint64_t key)
{
    demand((key & ~(uint64_t)UINT32_MAX) == MAPPED, "FI_MR_RAW: the key was not mapped");
    return key & UINT32_MAX;
}

static ssize_t ep_send(struct fid_ep *ep, const void *buf, size_t len, void *desc, fi_addr_t peer,
                       void *context)
{
    desc = check_local(ep, buf, len, desc, context);
    return ORIGINAL(ep->msg)->send(ep, buf, len, desc, peer, context);
}

static ssize_t ep_recv(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t peer,
                       void *context)
{
    desc = check_local(ep, buf, len, desc, context);
    return ORIGINAL(ep->msg)->recv(ep, buf, len, desc, peer, context);
}

static ssize_t ep_recvmsg(struct fid_ep *ep, const struct fi_msg *given, uint64_t flags)
{
    void *desc = check_local(ep, given->msg_iov->iov_base, given->msg_iov->iov_len, given->desc[0],
                             given->context);
    struct fi_msg msg = *given;
    msg.desc = &desc;
    demand(msg.iov_count == 1, "this shim takes one segment");
    return ORIGINAL(ep->msg)->recvmsg(ep, &msg, flags);
}

static ssize_t ep_write(struct fid_ep *ep, const void *buf, size_t len, void *desc, fi_addr_t peer,
                        uint64_t addr, uint64_t key, void *context)
{
    desc = check_local(ep, buf, len, desc, context);
    return ORIGINAL(ep->rma)->write(ep, buf, len, desc, peer, addr, check_key(key), context);
}

static ssize_t ep_read(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t peer,
                       uint64_t addr, uint64_t key, void *context)
{
    desc = check_local(ep, buf, len, desc, context);
    return ORIGINAL(ep->rma)->read(ep, buf, len, desc, peer, addr, check_key(key), context);
}

static int ep_close(struct fid *fid)
{
    for (const struct region *region = regions; region; region = region->next)
        demand(region->endpoint != fid, "FI_MR_ENDPOINT: an endpoint closed before its region");
    return ORIGINAL(fid->ops)->close(fid);
}

static int endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **opened,
                    void *context)
{
    const int code = ORIGINAL(domain->ops)->endpoint(domain, info, opened, context);
    if (code != 0)
        return code;
    struct fid_ep *ep = *opened;
    OWN_TABLE(ep->fid.ops);
    ep->fid.ops->close = ep_close;
    OWN_TABLE(ep->msg);
    ep->msg->send = ep_send;
    ep->msg->recv = ep_recv;
    ep->msg->recvmsg = ep_recvmsg;
    OWN_TABLE(ep->rma);
    ep->rma->write = ep_write;
    ep->rma->read = ep_read;
    return 0;
}

static int mr_bind(struct fid *fid, struct fid *target, uint64_t flags)
{
    struct region *region = *link_of(fid);
    if (target->fclass == FI_CLASS_CNTR) {
        demand(region->flags & FI_RMA_EVENT, "FI_MR_RMA_EVENT: registered without FI_RMA_EVENT");
        demand(!region->enabled, "FI_MR_RMA_EVENT: the counter was bound too late");
        return ORIGINAL(fid->ops)->bind(fid, target, flags);
    }
    demand(!region->enabled && flags == 0, "FI_MR_ENDPOINT: bound too late, or with flags");
    region->endpoint = target;
    return 0;
}

static int mr_control(struct fid *fid, int command, void *argument)
{
    struct region *region = *link_of(fid);
    if (command == FI_ENABLE) {
        demand(region->endpoint != NULL, "FI_MR_ENDPOINT: enabled before it was bound");
        region->enabled = true;
        return 0;
    }
    const struct fi_mr_raw_attr *attr = argument;
    demand(command == FI_GET_RAW_MR && region->enabled, "FI_MR_RAW: a key was read too early");
    *attr->base_addr = 0;
    *attr->key_size = RAW_PADDING + sizeof(region->key);
    memset(attr->raw_key, 0xee, RAW_PADDING);
    memcpy(attr->raw_key + RAW_PADDING, &region->key, sizeof(region->key));
    return 0;
}

static int mr_close(struct fid *fid)
{
    struct region **link = link_of(fid);
    struct region *region = *link;
    region->mr->key = region->key;
    region->mr->mem_desc = region->desc;
    *link = region->next;
    free(region);
    return ORIGINAL(fid->ops)->close(fid);
}

static int mr_reg(struct fid *fid, const void *buf, size_t len, uint64_t access, uint64_t offset,
                  uint64_t key, uint64_t flags, struct fid_mr **opened, void *context)
{
    const struct fid_domain *domain = (struct fid_domain *)fid;
    const int code =
        ORIGINAL(domain->mr)->reg(fid, buf, len, access, offset, key, flags, opened, context);
    if (code != 0)
        return code;
    struct fid_mr *mr = *opened;
    struct region *region = malloc(sizeof(*region));
    demand(region != NULL, "out of memory");
    *region = (struct region){mr, buf, len, mr->key, mr->mem_desc, flags, NULL, false, regions};
    regions = region;
    mr->key = FI_KEY_NOTAVAIL;
    mr->mem_desc = region;
    OWN_TABLE(mr->fid.ops);
    mr->fid.ops->bind = mr_bind;
    mr->fid.ops->control = mr_control;
    mr->fid.ops->close = mr_close;
    return 0;
}

static int domain_control(struct fid *fid, int command, void *argument)
{
    if (command == FI_UNMAP_KEY) {
        check_key(*(const uint64_t *)argument);
        mapped_keys--;
        return 0;
    }
    if (command != FI_MAP_RAW_MR)
        return ORIGINAL(fid->ops)->control(fid, command, argument);
    const struct fi_mr_map_raw *map = argument;
    demand(map->key_size == RAW_PADDING + sizeof(*map->key), "FI_MR_RAW: the key was cut");
    memcpy(map->key, map->raw_key + RAW_PADDING, sizeof(*map->key));
    *map->key |= MAPPED;
    mapped_keys++;
    return 0;
}

static int domain_close(struct fid *fid)
{
    demand(mapped_keys == 0, "FI_MR_RAW: a key is still mapped");
    return ORIGINAL(fid->ops)->close(fid);
}

static int open_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **opened,
                       void *context)
{
    const int code = ORIGINAL(fabric->ops)->domain(fabric, info, opened, context);
    if (code != 0)
        return code;
    struct fid_domain *domain = *opened;
    OWN_TABLE(domain->fid.ops);
    domain->fid.ops->control = domain_control;
    domain->fid.ops->close = domain_close;
    OWN_TABLE(domain->ops);
    domain->ops->endpoint = endpoint;
    OWN_TABLE(domain->mr);
    domain->mr->reg = mr_reg;
    return 0;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    const int code = LIBRARY(fi_fabric)(attr, fabric, context);
    if (code == 0) {
        OWN_TABLE((*fabric)->ops);
        (*fabric)->ops->domain = open_domain;
    }
    return code;
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
               const struct fi_info *hints, struct fi_info **info)
{
    static int depth;
    if (depth == 0 && hints &&
        ((hints->mode & MODES) != MODES || (hints->domain_attr->mr_mode & MR_MODES) != MR_MODES))
        return -FI_ENODATA;
    depth++;
    const int code = LIBRARY(fi_getinfo)(version, node, service, flags, hints, info);
    if (--depth > 0 || code != 0)
        return code;
    for (struct fi_info *entry = *info; entry; entry = entry->next) {
        entry->mode |= MODES;
        entry->domain_attr->mr_mode |= MR_MODES;
    }
    return 0;
}
