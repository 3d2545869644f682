#include "drivers/fabric/memory/region.h"

/* Keys that the driver chooses start here, clear of the small numbers that specs request. */
enum {
    FIRST_KEY = 0x4000
};

static void set_interface(struct fi_mr_attr *attr, const struct memory *memory)
{
    if (memory->kind == MEMORY_CUDA) {
        attr->iface = FI_HMEM_CUDA;
        attr->device.cuda = memory->device;
    } else if (memory->kind == MEMORY_NEURON) {
        attr->iface = FI_HMEM_NEURON;
        attr->device.neuron = memory->device;
    }
}

void registration_init(struct call *call, struct registration *registration,
                       const struct memory *memory, uint64_t access)
{
    *registration = (struct registration){
        .whole = {memory->start, memory->length},
        .attr = {.mr_iov = &registration->whole, .iov_count = 1, .access = access},
    };
    registration->attr.requested_key = FIRST_KEY + session_of(call)->last_key++;
    set_interface(&registration->attr, memory);
    registration->function = registration->attr.iface == FI_HMEM_SYSTEM ? MR_REG : MR_REGATTR;
}

static int call_function(struct fid_domain *domain, const struct registration *registration,
                         struct fid_mr **mr)
{
    const struct fi_mr_attr *attr = &registration->attr;
    if (registration->function == MR_REGATTR)
        return LIBRARY(fi_mr_regattr, domain, attr, registration->flags, mr);
    if (registration->function == MR_REGV)
        return LIBRARY(fi_mr_regv, domain, attr->mr_iov, attr->iov_count, attr->access,
                       attr->offset, attr->requested_key, registration->flags, mr, attr->context);
    return LIBRARY(fi_mr_reg, domain, attr->mr_iov->iov_base, attr->mr_iov->iov_len, attr->access,
                   attr->offset, attr->requested_key, registration->flags, mr, attr->context);
}

/* Some providers' descriptor is the region itself, which keeps its own name. */
static bool needs_name(const struct region *region, const void *desc)
{
    return library_has_listener && desc && desc != region->mr;
}

void region_forget_descriptor(const struct region *region)
{
    if (needs_name(region, region->desc))
        library_forget(region->desc);
}

/* It is named first, so that the trace shows where the name comes from. */
static void read_descriptor(struct call *call, struct region *region)
{
    const void *desc = region->mr->mem_desc;
    if (needs_name(region, desc))
        library_name(desc, call_printf(call, "%s.desc", region->name));
    region->desc = LIBRARY(fi_mr_desc, region->mr);
}

bool region_register(struct call *call, struct region *region, const struct domain *domain,
                     const struct registration *registration)
{
    static const char *const names[] = {
        [MR_REG] = "fi_mr_reg", [MR_REGV] = "fi_mr_regv", [MR_REGATTR] = "fi_mr_regattr"};
    const char *function = names[registration->function];
    const struct fi_mr_attr *attr = &registration->attr;
    *region = (struct region){.name = region->name, .remote.key = FI_KEY_NOTAVAIL};
    if (attr->iface != FI_HMEM_SYSTEM && !(domain->info->caps & FI_HMEM))
        return call_unsupported(call, FI_EOPNOTSUPP, "device memory without the hmem capability");

    struct fid_mr *mr = NULL;
    const int code = call_function(domain->domain, registration, &mr);
    if (code != 0)
        return memory_registration_failed(call, code < 0 ? -code : 0, registration->whole.iov_len,
                                          function);
    region->mr = mr;
    read_descriptor(call, region);
    region->remote.base =
        domain_needs(domain, FI_MR_VIRT_ADDR) ? (uintptr_t)attr->mr_iov->iov_base : 0;
    return true;
}

static bool read_raw_key(struct call *call, struct region *region)
{
    struct region_key *remote = &region->remote;
    size_t size = sizeof(remote->raw);
    if (!CREATED(call, fi_mr_raw_attr, region->mr, &remote->base, remote->raw, &size, 0))
        return false;
    if (size == 0 || size > sizeof(remote->raw))
        return call_fail(call, "fi_mr_raw_attr gave a key of %zu bytes", size);
    remote->raw_size = size;
    return true;
}

bool region_activate(struct call *call, struct region *region, const struct domain *domain,
                     struct fid *endpoint, bool counted)
{
    const bool per_endpoint = domain_needs(domain, FI_MR_ENDPOINT);
    if (per_endpoint && !CREATED(call, fi_mr_bind, region->mr, endpoint, 0))
        return false;
    if ((per_endpoint || (counted && domain_needs(domain, FI_MR_RMA_EVENT))) &&
        !CREATED(call, fi_mr_enable, region->mr))
        return false;
    read_descriptor(call, region);
    region->remote.key = LIBRARY(fi_mr_key, region->mr);
    return !domain_needs(domain, FI_MR_RAW) || read_raw_key(call, region);
}

bool region_open(struct call *call, struct region *region, const struct domain *domain,
                 struct fid *endpoint, const struct memory *memory, uint64_t access)
{
    struct registration registration;
    registration_init(call, &registration, memory, access);
    library_name_next(region->name);
    const bool registered = region_register(call, region, domain, &registration);
    library_name_next(NULL);
    if (!registered)
        return false;
    if (region_activate(call, region, domain, endpoint, false))
        return true;
    region_close(call, region);
    return false;
}

bool region_close(struct call *call, struct region *region)
{
    if (!region->mr)
        return true;
    if (!fid_close(call, &region->mr->fid))
        return false;
    region_forget_descriptor(region);
    region->mr = NULL;
    return true;
}

bool region_reach(struct call *call, struct domain *domain, const struct region_key *remote,
                  uint64_t *key)
{
    struct region_key copy = *remote;
    *key = remote->key;
    if (remote->raw_size > sizeof(remote->raw))
        return call_fail(call, "the peer's raw key is too long");
    return remote->raw_size == 0 ||
           domain_map_key(call, domain, copy.base, copy.raw, copy.raw_size, key);
}
