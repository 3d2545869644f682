#include "drivers/verbs/machine.h"

#include "drivers/sdk/wait.h"

#include <dirent.h>
#include <dlfcn.h>
#include <ifaddrs.h>
#include <limits.h>
#include <link.h>
#include <linux/netlink.h>
#include <netdb.h>
#include <rdma/rdma_netlink.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The kernel's ids are its ABI. They are spelt out because older headers lack the later ones. */
static const char *const driver_names[] = {
    "unknown", "mlx5", "mlx4",  "cxgb3",      "cxgb4", "mthca", "bnxt_re",
    "ocrdma",  "nes",  "irdma", "vmw_pvrdma", "qedr",  "hns",   "usnic",
    "rxe",     "hfi1", "qib",   "efa",        "siw",   "erdma", "mana",
};

enum {
    LONGEST_TICK_MS = 10
};

PRINTF_LIKE(2) static bool read_number(uint64_t *value, const char *format, ...)
{
    va_list parts;
    va_start(parts, format);
    char *path = xvasprintf(format, parts);
    va_end(parts);

    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return false;

    char line[32];
    char *end = line;
    if (fgets(line, sizeof(line), file))
        *value = strtoull(line, &end, 0);
    fclose(file);
    return end != line;
}

/* IPoIB interfaces hang off the same PCI device, and number their ports from 0. */
static struct netdev sibling_netdev(const struct ibv_device *device, uint8_t port_num)
{
    struct netdev netdev = {0};
    char *path = xasprintf("%s/device/net", device->ibdev_path);
    DIR *folder = opendir(path);
    uint64_t dev_port;

    for (const struct dirent *entry; folder && !netdev.name[0] && (entry = readdir(folder));) {
        if (read_number(&dev_port, "%s/%s/dev_port", path, entry->d_name) &&
            dev_port + 1 == port_num)
            snprintf(netdev.name, sizeof(netdev.name), "%.*s", IF_NAMESIZE - 1, entry->d_name);
    }
    if (folder)
        closedir(folder);
    free(path);
    return netdev;
}

struct netdev port_netdev(const struct ibv_device *device, uint8_t port_num,
                          const struct ibv_gid_entry *gid)
{
    struct netdev netdev = {0};

    if (gid->ndev_ifindex && if_indextoname(gid->ndev_ifindex, netdev.name))
        return netdev;
    return sibling_netdev(device, port_num);
}

struct ip_address ip_address_text(const void *address, socklen_t length)
{
    struct ip_address ip = {0};

    if (getnameinfo(address, length, ip.text, sizeof(ip.text), NULL, 0, NI_NUMERICHOST) != 0)
        ip.text[0] = '\0';
    return ip;
}

static struct ip_address address_in_gid(const struct ibv_gid_entry *gid)
{
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    struct sockaddr_in four = {.sin_family = AF_INET};

    memcpy(&six.sin6_addr, &gid->gid, sizeof(six.sin6_addr));
    memcpy(&four.sin_addr, &gid->gid.raw[sizeof(gid->gid) - sizeof(four.sin_addr)],
           sizeof(four.sin_addr));
    if (IN6_IS_ADDR_V4MAPPED(&six.sin6_addr))
        return ip_address_text(&four, sizeof(four));
    if (IN6_IS_ADDR_LINKLOCAL(&six.sin6_addr))
        six.sin6_scope_id = gid->ndev_ifindex;
    return ip_address_text(&six, sizeof(six));
}

/* Its IPv4 address if it has one. */
static struct ip_address address_of_netdev(const struct netdev *netdev)
{
    struct ip_address ip = {0};
    struct ifaddrs *all;

    if (getifaddrs(&all) != 0)
        return ip;
    for (const struct ifaddrs *one = all; one; one = one->ifa_next) {
        if (!one->ifa_addr || strcmp(one->ifa_name, netdev->name) != 0)
            continue;
        if (one->ifa_addr->sa_family == AF_INET)
            ip = ip_address_text(one->ifa_addr, sizeof(struct sockaddr_in));
        else if (one->ifa_addr->sa_family == AF_INET6 && !ip.text[0])
            ip = ip_address_text(one->ifa_addr, sizeof(struct sockaddr_in6));
    }
    freeifaddrs(all);
    return ip;
}

struct ip_address port_ip_address(const struct verbs_session *session)
{
    if (session->gid.gid_type != IBV_GID_TYPE_IB)
        return address_in_gid(&session->gid);

    const struct netdev netdev =
        port_netdev(session->context->device, session->port_num, &session->gid);
    return address_of_netdev(&netdev);
}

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
        .index = ibv_get_device_index(device),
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

/* The kernel answers from a cache for `lifespan` ms, so only a later reading is sure to be new. */
static void outlast_cache(struct call *call, const char *port)
{
    uint64_t lifespan_ms;

    if (!read_number(&lifespan_ms, "%s/hw_counters/lifespan", port) || lifespan_ms == 0)
        return;

    const int64_t deadline = clock_now() + (int64_t)(lifespan_ms + LONGEST_TICK_MS) * NS_PER_MS;
    while (wait_asleep(call, deadline))
        continue;
}

bool read_port_counter(struct call *call, const char *name, uint64_t *value)
{
    const struct verbs_session *session = call_session(call);
    char port[IBV_SYSFS_PATH_MAX + sizeof("/ports/255")];

    if (strchr(name, '/') || strcmp(name, "lifespan") == 0)
        return false;
    snprintf(port, sizeof(port), "%s/ports/%u", session->context->device->ibdev_path,
             session->port_num);
    if (!read_number(value, "%s/hw_counters/%s", port, name))
        return read_number(value, "%s/counters/%s", port, name);
    outlast_cache(call, port);
    return read_number(value, "%s/hw_counters/%s", port, name);
}
