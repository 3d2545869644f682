#include "drivers/verbs/device/netdev.h"

#include "drivers/verbs/common/gid_address.h"
#include "drivers/verbs/common/sysfs.h"

#include <dirent.h>
#include <ifaddrs.h>
#include <net/ethernet.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* IPoIB interfaces hang off the same PCI device, and number their ports from 0. */
static struct netdev sibling_netdev(const struct ibv_device *device, uint8_t port_num)
{
    struct netdev netdev = {0};
    char *path = xasprintf("%s/device/net", device->ibdev_path);
    DIR *folder = opendir(path);
    uint64_t dev_port;

    for (const struct dirent *entry; folder && !netdev.name[0] && (entry = readdir(folder));) {
        if (sysfs_number(&dev_port, "%s/%s/dev_port", path, entry->d_name) &&
            dev_port + 1 == port_num)
            snprintf(netdev.name, sizeof(netdev.name), "%.*s", IF_NAMESIZE - 1, entry->d_name);
    }
    if (folder)
        closedir(folder);
    free(path);
    return netdev;
}

/* An iWARP GID begins with the MAC. A VLAN has its parent's, but is listed after it. */
static struct netdev netdev_with_mac(const union ibv_gid *gid)
{
    struct netdev netdev = {0};
    struct ifaddrs *all;

    if (getifaddrs(&all) != 0)
        return netdev;
    for (const struct ifaddrs *one = all; one && !netdev.name[0]; one = one->ifa_next) {
        const struct sockaddr_ll *link = (const struct sockaddr_ll *)one->ifa_addr;

        if (link && link->sll_family == AF_PACKET && link->sll_halen == ETH_ALEN &&
            memcmp(link->sll_addr, gid->raw, ETH_ALEN) == 0)
            snprintf(netdev.name, sizeof(netdev.name), "%s", one->ifa_name);
    }
    freeifaddrs(all);
    return netdev;
}

struct netdev port_netdev(const struct ibv_device *device, uint8_t port_num,
                          const struct ibv_gid_entry *gid)
{
    struct netdev netdev = {0};

    if (gid->ndev_ifindex && if_indextoname(gid->ndev_ifindex, netdev.name))
        return netdev;
    /* Kernel 6.1 does not say which interface an iWARP GID belongs to. */
    if (device->transport_type == IBV_TRANSPORT_IWARP)
        netdev = netdev_with_mac(&gid->gid);
    return netdev.name[0] ? netdev : sibling_netdev(device, port_num);
}

struct ip_address ip_address_text(const void *address, socklen_t length)
{
    struct ip_address ip = {0};

    if (getnameinfo(address, length, ip.text, sizeof(ip.text), NULL, 0, NI_NUMERICHOST) != 0)
        ip.text[0] = '\0';
    return ip;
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
    if (session->gid.gid_type != IBV_GID_TYPE_IB) {
        const union socket_address address = address_in_gid(&session->gid);

        return gid_address_state(&session->gid) == ADDRESS_PRESENT
                   ? ip_address_text(&address, sizeof(address))
                   : (struct ip_address){0};
    }

    const struct netdev netdev =
        port_netdev(session->context->device, session->port_num, &session->gid);
    return address_of_netdev(&netdev);
}
