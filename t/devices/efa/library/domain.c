/* Protection domains, and the regions and address handles in them. */
#include "t/devices/efa/library/link.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#undef ibv_reg_mr
#undef ibv_reg_mr_iova

EXPORTED struct ibv_pd *ibv_alloc_pd(struct ibv_context *context)
{
    struct ibv_pd *pd = malloc(sizeof(*pd));
    if (!pd)
        return NULL;
    const struct reply reply = link_ask(context, (struct command){.code = COMMAND_CREATE_PD});
    *pd = (struct ibv_pd){context, reply.handle};
    if (!reply.error)
        return pd;
    free(pd);
    return fail_with(reply.error);
}

static int destroy(struct ibv_context *context, uint32_t handle, void *object)
{
    const int error = link_destroy(context, handle);
    if (!error)
        free(object);
    return error;
}

EXPORTED int ibv_dealloc_pd(struct ibv_pd *pd)
{
    return destroy(pd->context, pd->handle, pd);
}

static int check_access(enum model model, unsigned int access)
{
    const unsigned int supported = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_OPTIONAL_RANGE |
                                   (model >= MODEL_READS ? IBV_ACCESS_REMOTE_READ : 0) |
                                   (model >= MODEL_WRITES ? IBV_ACCESS_REMOTE_WRITE : 0);
    if (access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC) &&
        !(access & IBV_ACCESS_LOCAL_WRITE))
        return EINVAL;
    return access & ~supported ? EOPNOTSUPP : 0;
}

/* Nothing is pinned. The range must be mapped, and its first page fit for the access. */
static int check_range(char *start, size_t length, uint64_t iova, unsigned int access)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t lead = (uintptr_t)start % page;
    if (length == 0 || (uintptr_t)start + length < length || iova % page != lead)
        return EINVAL;
    const int advice = access & IBV_ACCESS_LOCAL_WRITE ? MADV_POPULATE_WRITE : MADV_POPULATE_READ;
    if (msync(start - lead, lead + length, MS_ASYNC) != 0)
        return EFAULT;
    /* Before Linux 5.14 it refuses the advice even for no bytes. */
    return madvise(start - lead, page, advice) == 0 || madvise(start - lead, 0, advice) != 0
               ? 0
               : EFAULT;
}

EXPORTED struct ibv_mr *ibv_reg_mr_iova2(struct ibv_pd *pd, void *addr, size_t length,
                                         uint64_t iova, unsigned int access)
{
    int error = check_access(context_of(pd->context)->model, access);
    error = error ? error : check_range(addr, length, iova, access);
    struct ibv_mr *mr = error ? fail_with(error) : malloc(sizeof(*mr));
    if (!mr)
        return NULL;
    const struct reply reply =
        link_ask(pd->context, (struct command){COMMAND_CREATE_MR, pd->handle,
                                               .mr = {(uintptr_t)addr, iova, length, access}});
    *mr = (struct ibv_mr){pd->context, pd, addr, length, reply.handle, reply.handle, reply.handle};
    if (!reply.error)
        return mr;
    free(mr);
    return fail_with(reply.error);
}

EXPORTED struct ibv_mr *ibv_reg_mr_iova(struct ibv_pd *pd, void *addr, size_t length, uint64_t iova,
                                        int access)
{
    return ibv_reg_mr_iova2(pd, addr, length, iova, access);
}

EXPORTED struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access)
{
    return ibv_reg_mr_iova2(pd, addr, length, (uintptr_t)addr, access);
}

EXPORTED int ibv_dereg_mr(struct ibv_mr *mr)
{
    return destroy(mr->context, mr->handle, mr);
}

/* DEVICES if no device has it. */
static uint32_t device_with(const union ibv_gid *wanted)
{
    uint32_t device = 0;
    while (device < DEVICES && memcmp(gid_of_device(device).raw, wanted->raw, sizeof(*wanted)) != 0)
        device++;
    return device;
}

EXPORTED struct ibv_ah *ibv_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
    const bool is_routed = attr->is_global && attr->port_num == 1 && attr->grh.sgid_index == 0;
    struct ah *ah = is_routed ? malloc(sizeof(*ah)) : fail_with(EINVAL);
    if (!ah)
        return NULL;
    *ah = (struct ah){{pd->context, pd, 0}, device_with(&attr->grh.dgid)};
    const struct reply reply = link_ask(
        pd->context, (struct command){COMMAND_CREATE_AH, pd->handle, .device = ah->device});
    if (!reply.error)
        return &ah->verbs;
    free(ah);
    return fail_with(reply.error);
}

EXPORTED int ibv_destroy_ah(struct ibv_ah *ah)
{
    const struct command command = {COMMAND_DESTROY_AH, ah->pd->handle,
                                    .device = ((struct ah *)ah)->device};
    const int error = link_ask(ah->context, command).error;
    if (!error)
        free(ah);
    return error;
}

EXPORTED int efadv_query_ah(struct ibv_ah *ah, struct efadv_ah_attr *attr, uint32_t inlen)
{
    if (inlen < offsetof(struct efadv_ah_attr, ahn) + sizeof(attr->ahn))
        return EINVAL;
    memset(attr, 0, inlen);
    attr->ahn = ((struct ah *)ah)->device;
    return 0;
}
