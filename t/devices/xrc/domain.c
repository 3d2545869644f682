#include "t/devices/xrc/domain.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

static const struct entry *find_by_file(uint64_t guid, const struct stat *file)
{
    struct entry *entry = NULL;

    while ((entry = registry_next(ENTRY_DOMAIN, entry))) {
        if (entry->file.guid == guid && entry->file.device == file->st_dev &&
            entry->file.inode == file->st_ino)
            break;
    }
    return entry;
}

static struct entry *add_handle(uint64_t guid, const struct stat *file, int oflags)
{
    const struct entry *existing = file ? find_by_file(guid, file) : NULL;
    struct entry *entry = NULL;

    if (existing && oflags & O_EXCL)
        refuse(EINVAL, "O_EXCL, and the file has a domain");
    else if (!existing && !(oflags & O_CREAT))
        refuse(file ? EAGAIN : EINVAL, "a new domain needs O_CREAT");
    else
        entry = registry_add(ENTRY_DOMAIN);
    if (!entry || !file)
        return entry;
    entry->file.guid = guid;
    entry->file.device = file->st_dev;
    entry->file.inode = file->st_ino;
    if (existing && !defect("private_domains"))
        entry->number = existing->number;
    return entry;
}

struct ibv_xrcd *domain_open(struct ibv_context *context, struct ibv_xrcd_init_attr *attr)
{
    struct stat file;

    if (attr->comp_mask != (IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS) ||
        attr->oflags & ~(O_CREAT | O_EXCL)) {
        refuse(EINVAL, "a domain needs fd and oflags, of O_CREAT and O_EXCL");
        return NULL;
    }
    if (attr->fd != -1 && fstat(attr->fd, &file) != 0)
        return NULL;

    const uint64_t guid = REAL(ibv_get_device_guid)(context->device);
    struct domain *domain = allocate(sizeof(*domain));

    domain->xrcd.context = context;
    registry_lock();
    domain->entry = add_handle(guid, attr->fd == -1 ? NULL : &file, attr->oflags);
    registry_unlock();
    if (domain->entry)
        return &domain->xrcd;
    free(domain);
    return NULL;
}

int domain_close(struct ibv_xrcd *xrcd)
{
    struct domain *domain = domain_of(xrcd);

    if (domain->members)
        return refuse(EBUSY, "the domain has members");
    registry_remove(domain->entry);
    free(domain);
    return 0;
}
