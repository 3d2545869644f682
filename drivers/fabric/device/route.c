#include "drivers/fabric/device/route.h"

#include "drivers/fabric/device/domain.h"
#include "drivers/fabric/device/target.h"
#include "drivers/sdk/driver.h"

#include <rdma/fi_endpoint.h>
#include <rdma/fi_ext.h>
#include <stdlib.h>
#include <string.h>

#define SHM_VARIABLE "FI_EFA_ENABLE_SHM_TRANSFER"
#define RDMA_VARIABLE "FI_EFA_USE_DEVICE_RDMA"
/* fi_efa(7): below this interface version, the first two generations of device use no RDMA. */
#define RDMA_BY_DEFAULT FI_VERSION(1, 18)

/* The library may be newer than the headers, which have these from 1.18. */
enum {
    OPT_EMULATED_READ = FI_OPT_EFA_RNR_RETRY + 1,
    OPT_EMULATED_WRITE,
};

struct emulation {
    bool is_known;
    bool reads;
    bool writes;
};

const struct field route_fields[] = {
    F_BOOL("device_read", "Whether the provider says that a read is the device's own RDMA"),
    F_BOOL("device_write", "The same of a write"),
    F_BOOL("through_shm", "Whether it hands peers on one host to the shm provider"),
    {0},
};

static STATUS_SIGNATURE(fi_endpoint, POINTER(domain), INFO(info), OPENED(ep), POINTER(context));
static STATUS_SIGNATURE(fi_getopt, POINTER(fid), NUMBER(level), ARG(optname, C_SIGNED),
                        ARG(optval, C_UNSIGNED, TO(bool), .direction = C_OUT),
                        ARG(optlen, C_UNSIGNED, TO(size_t)));

/* Or a run on one host would test shm under the device's name. It is read at the first call. */
__attribute__((constructor)) static void prefer_the_device(void)
{
    setenv(SHM_VARIABLE, "0", false);
}

static bool is_efa(const struct fi_info *info)
{
    return strcmp(info->fabric_attr->prov_name, "efa") == 0;
}

static bool uses_shm(const struct fi_info *info)
{
    const char *setting = getenv(SHM_VARIABLE);
    return !variant_of(info) && (!setting || strtol(setting, NULL, 0) != 0);
}

static bool read_flag(struct fid_ep *ep, int option, bool *flag)
{
    size_t length = sizeof(*flag);
    return LIBRARY(fi_getopt, &ep->fid, FI_OPT_ENDPOINT, option, flag, &length) == 0;
}

/* Only an endpoint can tell. */
static struct emulation ask_endpoint(struct call *call, struct fi_info *info)
{
    struct emulation emulation = {0};
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_ep *ep;
    if (!CALLED(call, fi_fabric, info->fabric_attr, &fabric, NULL))
        return emulation;
    if (CALLED(call, fi_domain, fabric, info, &domain, NULL)) {
        if (CALLED(call, fi_endpoint, domain, info, &ep, NULL)) {
            emulation.is_known = read_flag(ep, OPT_EMULATED_READ, &emulation.reads) &&
                                 read_flag(ep, OPT_EMULATED_WRITE, &emulation.writes);
            fid_close(call, &ep->fid);
        }
        fid_close(call, &domain->fid);
    }
    fid_close(call, &fabric->fid);
    return emulation;
}

static const char *rma_text(const struct emulation *emulation)
{
    if (!emulation->is_known)
        return "RMA may be emulated by sends";
    if (emulation->reads)
        return "RMA is emulated by sends";
    return emulation->writes ? "reads use the device's RDMA, writes are emulated"
                             : "RMA uses the device's RDMA";
}

static void name_device(const struct fi_info *info, struct buffer *banner)
{
    const struct fi_device_attr *device = info->nic ? info->nic->device_attr : NULL;
    if (device && device->device_id && device->firmware)
        buffer_printf(banner, ", device %s, firmware %s", device->device_id, device->firmware);
}

void route_describe(struct call *call, struct fi_info *info, struct record *fields,
                    struct buffer *banner)
{
    /* efa-direct has no protocol of its own, so it emulates nothing, and may lack RMA. */
    struct emulation emulation = {.is_known = is_efa(info) && info->caps & FI_RMA};
    if (emulation.is_known && !variant_of(info))
        emulation = ask_endpoint(call, info);
    record_put_bool(fields, "device_read", emulation.is_known && !emulation.reads);
    record_put_bool(fields, "device_write", emulation.is_known && !emulation.writes);
    record_put_bool(fields, "through_shm", is_efa(info) && uses_shm(info));
    if (!is_efa(info))
        return;
    buffer_printf(banner, ", interface %u.%u", FI_MAJOR(api_version()), FI_MINOR(api_version()));
    name_device(info, banner);
    if (info->caps & FI_RMA)
        buffer_printf(banner, "; %s", rma_text(&emulation));
    if (uses_shm(info))
        buffer_puts(banner, "; same-host traffic goes through shm, unless a spec turns that off");
    else if (!variant_of(info))
        buffer_puts(banner, "; shm is off");
}

void route_examine(const struct fi_info *offers)
{
    const struct fi_info *info = offers;
    while (info && (!is_efa(info) || variant_of(info)))
        info = info->next;
    if (!info)
        return;
    const uint32_t version = api_version();
    if (version < RDMA_BY_DEFAULT && !getenv(RDMA_VARIABLE))
        doctor_problem("build with the headers of libfabric 1.18 or later, or export " RDMA_VARIABLE
                       "=1 if the device has RDMA",
                       "at interface %u.%u, efa emulates RMA by sends on devices 0xefa0 and 0xefa1",
                       FI_MAJOR(version), FI_MINOR(version));
    if (uses_shm(info))
        doctor_problem("unset " SHM_VARIABLE,
                       "efa hands same-host traffic to shm, so it never reaches the device");
}
