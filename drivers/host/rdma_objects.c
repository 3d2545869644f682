#include "drivers/host/rdma_objects.h"

#include "engine/base/arena.h"

#include <errno.h>
#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Collects every value of one attribute from the kernel's answers. */
struct search {
    uint16_t attribute;
    const uint16_t *path; /* the nested attributes that lead to it, ended by 0 */
    struct arena *arena;
    uint32_t *values;
    size_t count;
};

#define KIND(name)                                                                                 \
    {                                                                                              \
        RDMA_NLDEV_CMD_RES_##name##_GET,                                                           \
        {                                                                                          \
            RDMA_NLDEV_ATTR_RES_##name, RDMA_NLDEV_ATTR_RES_##name##_ENTRY, 0                      \
        }                                                                                          \
    }

static const struct {
    uint16_t command;
    uint16_t path[3];
} kinds[] = {KIND(CTX), KIND(PD), KIND(MR), KIND(CQ), KIND(QP), KIND(SRQ), KIND(CM_ID)};

static void search_attributes(struct search *search, const uint16_t *path, const char *bytes,
                              size_t length)
{
    struct nlattr header;

    for (size_t at = 0; at + NLA_HDRLEN <= length; at += NLA_ALIGN(header.nla_len)) {
        const char *payload = bytes + at + NLA_HDRLEN;
        uint32_t value;

        memcpy(&header, bytes + at, sizeof(header));
        if (header.nla_len < NLA_HDRLEN || at + header.nla_len > length)
            return;
        const uint16_t type = header.nla_type & NLA_TYPE_MASK;

        if (*path && type == *path) {
            search_attributes(search, path + 1, payload, header.nla_len - NLA_HDRLEN);
        } else if (!*path && type == search->attribute) {
            memcpy(&value, payload, sizeof(value));
            ARENA_APPEND(search->arena, search->values, search->count, value);
        }
    }
}

/* Gives 0 or an errno. */
static int read_answers(int fd, struct search *search)
{
    _Alignas(struct nlmsghdr) char bytes[32 * 1024];

    for (;;) {
        ssize_t length = TEMP_FAILURE_RETRY(recv(fd, bytes, sizeof(bytes), 0));

        if (length <= 0)
            return EIO;
        for (const struct nlmsghdr *message = (const struct nlmsghdr *)bytes;
             NLMSG_OK(message, length); message = NLMSG_NEXT(message, length)) {
            /* Both begin with a negative errno, or 0. */
            if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR)
                return -*(const int *)NLMSG_DATA(message);
            search_attributes(search, search->path, NLMSG_DATA(message), NLMSG_PAYLOAD(message, 0));
        }
    }
}

static int dump(int fd, uint16_t command, uint32_t device, struct search *search)
{
    const struct {
        struct nlmsghdr header;
        struct nlattr attribute;
        uint32_t device;
    } request = {
        .header.nlmsg_len = sizeof(request),
        .header.nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command),
        .header.nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP,
        .attribute = {NLA_HDRLEN + sizeof(device), RDMA_NLDEV_ATTR_DEV_INDEX},
        .device = device,
    };

    return send(fd, &request, sizeof(request), 0) < 0 ? errno : read_answers(fd, search);
}

static bool list_owners(int fd, struct search *owners)
{
    struct search devices = {
        .attribute = RDMA_NLDEV_ATTR_DEV_INDEX,
        .path = (const uint16_t[]){0},
        .arena = owners->arena,
    };

    if (dump(fd, RDMA_NLDEV_CMD_GET, 0, &devices) != 0)
        return false;
    for (size_t i = 0; i < devices.count * ARRAY_SIZE(kinds); i++) {
        const size_t kind = i % ARRAY_SIZE(kinds);

        owners->path = kinds[kind].path;
        const int error =
            dump(fd, kinds[kind].command, devices.values[i / ARRAY_SIZE(kinds)], owners);
        /* Kernels before 5.13 do not list these two. */
        const bool is_recent = kinds[kind].command == RDMA_NLDEV_CMD_RES_CTX_GET ||
                               kinds[kind].command == RDMA_NLDEV_CMD_RES_SRQ_GET;

        if (error && !(error == EINVAL && is_recent))
            return false;
    }
    return true;
}

bool count_rdma_objects(pid_t pid, uint64_t *count)
{
    *count = 0;
    /* Opening the socket would load the RDMA core on a machine that has no use for it. */
    if (access("/sys/class/infiniband", F_OK) < 0)
        return true;
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);

    if (fd < 0)
        return false;
    struct arena arena = {0};
    struct search owners = {.attribute = RDMA_NLDEV_ATTR_RES_PID, .arena = &arena};
    const bool listed = list_owners(fd, &owners);

    for (size_t i = 0; i < owners.count; i++)
        *count += owners.values[i] == (uint32_t)pid;
    arena_free(&arena);
    close(fd);
    return listed;
}
