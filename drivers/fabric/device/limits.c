#include "drivers/fabric/device/limits.h"

#include "drivers/fabric/device/info.h"

#include <rdma/fi_endpoint.h>
#include <sys/param.h>

/* The library may be newer than the headers, which have these from 1.22. */
enum size_option {
    OPT_MAX_MSG_SIZE = 12,
    OPT_MAX_TAGGED_SIZE,
    OPT_MAX_RMA_SIZE,
    OPT_MAX_ATOMIC_SIZE,
    OPT_INJECT_MSG_SIZE,
    OPT_INJECT_TAGGED_SIZE,
    OPT_INJECT_RMA_SIZE,
    OPT_INJECT_ATOMIC_SIZE,
};

#define SIZE_OPTION(name)                                                                          \
    {                                                                                              \
#name, "FI_OPT_" #name, OPT_##name                                                         \
    }
static const struct constant option_list[] = {
    SIZE_OPTION(MAX_MSG_SIZE),    SIZE_OPTION(MAX_TAGGED_SIZE),    SIZE_OPTION(MAX_RMA_SIZE),
    SIZE_OPTION(MAX_ATOMIC_SIZE), SIZE_OPTION(INJECT_MSG_SIZE),    SIZE_OPTION(INJECT_TAGGED_SIZE),
    SIZE_OPTION(INJECT_RMA_SIZE), SIZE_OPTION(INJECT_ATOMIC_SIZE), {0},
};
static const struct constant_set size_options = {"size_option", option_list};

static const struct signature size_signature =
    VARIANT(fi_getopt, RETURNS_NEGATIVE_ERRNO,
            PARAMETERS(POINTER(fid), NUMBER(level), ENUM(optname, size_options),
                       ARG(optval, C_UNSIGNED, TO(size_t), .direction = C_OUT),
                       ARG(optlen, C_UNSIGNED, TO(size_t))));

struct limits limits_from_attributes(const struct fi_info *info)
{
    const struct size_limits all = {info->ep_attr->max_msg_size, info->tx_attr->inject_size};
    return (struct limits){all, all, all, all};
}

/* fi_endpoint(3): an option is never above its attribute, which serves where there is none. */
static void lower(struct fid *endpoint, enum size_option option, size_t *size)
{
    size_t value = *size;
    size_t length = sizeof(value);
    if (LIBRARY_AS(&size_signature, fi_getopt, endpoint, FI_OPT_ENDPOINT, (int)option, &value,
                   &length) == 0)
        *size = MIN(*size, value);
}

struct limits limits_from_endpoint(struct fid *endpoint, const struct fi_info *info)
{
    struct limits limits = limits_from_attributes(info);
    const struct {
        uint64_t capability;
        enum size_option longest, injected;
        struct size_limits *sizes;
    } kinds[] = {
        {FI_MSG, OPT_MAX_MSG_SIZE, OPT_INJECT_MSG_SIZE, &limits.send},
        {FI_TAGGED, OPT_MAX_TAGGED_SIZE, OPT_INJECT_TAGGED_SIZE, &limits.tagged},
        {FI_RMA, OPT_MAX_RMA_SIZE, OPT_INJECT_RMA_SIZE, &limits.rma},
        {FI_ATOMIC, OPT_MAX_ATOMIC_SIZE, OPT_INJECT_ATOMIC_SIZE, &limits.atomic},
    };
    if (library_version() < FI_VERSION(1, 22))
        return limits;
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
        if (!(info->caps & kinds[i].capability))
            continue;
        lower(endpoint, kinds[i].longest, &kinds[i].sizes->longest);
        lower(endpoint, kinds[i].injected, &kinds[i].sizes->injected);
    }
    return limits;
}

void limits_describe(const struct limits *limits, struct record *fields)
{
    record_put_u64(fields, "max_send_size", limits->send.longest);
    record_put_u64(fields, "inject_send_size", limits->send.injected);
    record_put_u64(fields, "max_tagged_size", limits->tagged.longest);
    record_put_u64(fields, "inject_tagged_size", limits->tagged.injected);
    record_put_u64(fields, "max_rma_size", limits->rma.longest);
    record_put_u64(fields, "inject_rma_size", limits->rma.injected);
    record_put_u64(fields, "max_atomic_size", limits->atomic.longest);
    record_put_u64(fields, "inject_atomic_size", limits->atomic.injected);
}
