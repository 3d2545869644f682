#include "drivers/verbs/common/gid_address.h"

#include "drivers/verbs/common/sysfs.h"

#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

union socket_address address_in_gid(const struct ibv_gid_entry *gid)
{
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    struct sockaddr_in four = {.sin_family = AF_INET};

    memcpy(&six.sin6_addr, &gid->gid, sizeof(six.sin6_addr));
    memcpy(&four.sin_addr, &gid->gid.raw[sizeof(gid->gid) - sizeof(four.sin_addr)],
           sizeof(four.sin_addr));
    if (IN6_IS_ADDR_V4MAPPED(&six.sin6_addr))
        return (union socket_address){.four = four};
    if (IN6_IS_ADDR_LINKLOCAL(&six.sin6_addr))
        six.sin6_scope_id = gid->ndev_ifindex;
    return (union socket_address){.six = six};
}

static bool is_ipv6_off(const union socket_address *address, const char *interface)
{
    uint64_t off;

    return address->any.sa_family == AF_INET6 &&
           sysfs_number(&off, "/proc/sys/net/ipv6/conf/%s/disable_ipv6", interface) && off;
}

/* Binding to the interface first finds an address that is in a VRF. */
static enum address_state try_address(int fd, const union socket_address *address, int ifindex)
{
    struct ifreq interface = {.ifr_ifindex = ifindex};

    if (ioctl(fd, SIOCGIFNAME, &interface) != 0)
        return ADDRESS_OUT_OF_SIGHT;
    if (ioctl(fd, SIOCGIFFLAGS, &interface) == 0 && !(interface.ifr_flags & IFF_UP))
        return ADDRESS_INTERFACE_DOWN;
    setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, interface.ifr_name, sizeof(interface.ifr_name));
    if (bind(fd, &address->any, sizeof(*address)) == 0 || errno != EADDRNOTAVAIL)
        return ADDRESS_PRESENT;
    return is_ipv6_off(address, interface.ifr_name) ? ADDRESS_IPV6_OFF : ADDRESS_ABSENT;
}

enum address_state gid_address_state(const struct ibv_gid_entry *gid)
{
    const union socket_address address = address_in_gid(gid);
    const int fd = socket(address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return errno == EAFNOSUPPORT ? ADDRESS_IPV6_OFF : ADDRESS_PRESENT;

    const enum address_state state = try_address(fd, &address, (int)gid->ndev_ifindex);
    close(fd);
    return state;
}
