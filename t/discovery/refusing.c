/* Preloaded, it makes the function that REFUSED_CALL names fail with EPERM. */
#include <dlfcn.h>
#include <errno.h>
#include <infiniband/verbs.h>
#include <rdma/fabric.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static bool is_refused(const char *function)
{
    const char *refused = getenv("REFUSED_CALL");
    if (!refused || strcmp(refused, function) != 0)
        return false;
    errno = EPERM;
    return true;
}

struct ibv_device **ibv_get_device_list(int *num_devices)
{
    return is_refused(__func__) ? NULL : NEXT(ibv_get_device_list)(num_devices);
}

static int refuse_port(struct ibv_context *context, uint8_t port_num, struct ibv_port_attr *attr,
                       size_t size)
{
    (void)context, (void)port_num, (void)attr, (void)size;
    return errno = EPERM;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    struct ibv_context *context = is_refused(__func__) ? NULL : NEXT(ibv_open_device)(device);
    if (context && is_refused("ibv_query_port"))
        verbs_get_ctx(context)->query_port = refuse_port;
    return context;
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
               const struct fi_info *hints, struct fi_info **info)
{
    return is_refused(__func__) ? -FI_EPERM
                                : NEXT(fi_getinfo)(version, node, service, flags, hints, info);
}
