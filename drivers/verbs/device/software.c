#include "drivers/verbs/device/software.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

SIGNATURE(ibv_get_device_index, RETURNS_VALUE, PARAMETERS(ARG_POINTER(device)),
          .result = {.form = C_SIGNED});

/* The kernel's ids are its ABI. They are spelt out because older headers lack the later ones. */
static const char *const driver_names[] = {
    "unknown", "mlx5", "mlx4",  "cxgb3",      "cxgb4", "mthca", "bnxt_re",
    "ocrdma",  "nes",  "irdma", "vmw_pvrdma", "qedr",  "hns",   "usnic",
    "rxe",     "hfi1", "qib",   "efa",        "siw",   "erdma", "mana",
};

static uint32_t driver_id_in(const char *reply, size_t length)
{
    struct nlattr attribute;
    uint32_t id = 0;

    for (size_t at = NLMSG_HDRLEN; at + NLA_HDRLEN + sizeof(id) <= length;
         at += NLA_ALIGN(attribute.nla_len)) {
        memcpy(&attribute, reply + at, sizeof(attribute));
        if (attribute.nla_len < NLA_HDRLEN)
            break;
        if (attribute.nla_type == RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID)
            memcpy(&id, reply + at + NLA_HDRLEN, sizeof(id));
    }
    return id;
}

/* A software device has no driver link in sysfs, but netlink knows every device's driver. */
const char *device_driver(struct ibv_device *device)
{
    const struct {
        struct nlmsghdr header;
        struct nlattr index_attribute;
        uint32_t index;
        struct nlattr kind_attribute;
        char kind[NLA_ALIGN(sizeof("uverbs"))];
    } request = {
        .header = {.nlmsg_len = sizeof(request),
                   .nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET_CHARDEV),
                   .nlmsg_flags = NLM_F_REQUEST},
        .index_attribute = {NLA_HDRLEN + sizeof(uint32_t), RDMA_NLDEV_ATTR_DEV_INDEX},
        .index = LIBRARY(ibv_get_device_index, device),
        .kind_attribute = {NLA_HDRLEN + sizeof("uverbs"), RDMA_NLDEV_ATTR_CHARDEV_TYPE},
        .kind = "uverbs",
    };
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);
    char reply[1024];
    ssize_t length = 0;

    if (fd < 0)
        return driver_names[0];
    if (send(fd, &request, sizeof(request), 0) > 0)
        length = recv(fd, reply, sizeof(reply), MSG_DONTWAIT);
    close(fd);

    const uint32_t id = length > 0 ? driver_id_in(reply, length) : 0;
    return driver_names[id < ARRAY_SIZE(driver_names) ? id : 0];
}

/* No function gives it, but the library's file is named libibverbs.so.1.ABI.RELEASE. */
const char *library_version(void)
{
    static const char stem[] = "libibverbs.so.1.";
    static char path[PATH_MAX];
    void *library = dlopen("libibverbs.so.1", RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map;
    const char *name = NULL;

    if (!library)
        return "0";
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && realpath(map->l_name, path))
        name = strstr(path, stem);
    dlclose(library);

    const char *release = name ? strchr(name + strlen(stem), '.') : NULL;
    return release ? release + 1 : "0";
}
