#include "drivers/host/usage/rdma_objects.h"

#include "drivers/sdk/base.h"
#include "drivers/sdk/nldev.h"

#include <errno.h>
#include <unistd.h>

#define KIND(name)                                                                                 \
    {                                                                                              \
        RDMA_NLDEV_CMD_RES_##name##_GET,                                                           \
        {                                                                                          \
            RDMA_NLDEV_ATTR_RES_##name, RDMA_NLDEV_ATTR_RES_##name##_ENTRY,                        \
                RDMA_NLDEV_ATTR_RES_PID, 0                                                         \
        }                                                                                          \
    }

static const struct {
    enum rdma_nldev_command command;
    uint16_t path[4];
} kinds[] = {KIND(CTX), KIND(PD), KIND(MR), KIND(CQ), KIND(QP), KIND(SRQ), KIND(CM_ID)};

struct census {
    pid_t owner;
    uint64_t count;
    bool failed;
};

static void count_object(uint32_t owner, void *data)
{
    struct census *census = data;

    census->count += owner == (uint32_t)census->owner;
}

static void count_on_device(uint32_t device, void *data)
{
    struct census *census = data;

    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
        const struct nldev_query query = {
            .command = kinds[i].command, .dump = true, .device = device, .path = kinds[i].path};
        const int error = nldev_search(&query, count_object, census);
        /* Kernels before 5.13 do not list these two. */
        const bool is_recent = query.command == RDMA_NLDEV_CMD_RES_CTX_GET ||
                               query.command == RDMA_NLDEV_CMD_RES_SRQ_GET;

        if (error && !(error == EINVAL && is_recent))
            census->failed = true;
    }
}

bool count_rdma_objects(pid_t pid, uint64_t *count)
{
    const struct nldev_query devices = {.command = RDMA_NLDEV_CMD_GET,
                                        .dump = true,
                                        .path = (const uint16_t[]){RDMA_NLDEV_ATTR_DEV_INDEX, 0}};
    struct census census = {.owner = pid};

    *count = 0;
    /* Opening the socket would load the RDMA core on a machine that has no use for it. */
    if (access("/sys/class/infiniband", F_OK) < 0)
        return true;
    const int error = nldev_search(&devices, count_on_device, &census);

    *count = census.count;
    return !error && !census.failed;
}
