#include "drivers/agent/supervisor/locality.h"

#include "engine/base/lines.h"
#include "engine/base/serial_lock.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The bytes of an address that reaches beyond its own host and link; else NULL. */
static const unsigned char *address_bytes(const struct sockaddr *address, size_t *length)
{
    if (address && address->sa_family == AF_INET) {
        *length = sizeof(struct in_addr);
        return (const unsigned char *)&((const struct sockaddr_in *)address)->sin_addr;
    }
    if (!address || address->sa_family != AF_INET6)
        return NULL;
    const struct in6_addr *ip = &((const struct sockaddr_in6 *)address)->sin6_addr;

    *length = sizeof(*ip);
    return IN6_IS_ADDR_LINKLOCAL(ip) ? NULL : ip->s6_addr;
}

static void add_address(json_object *list, const struct ifaddrs *entry)
{
    size_t length = 0;
    const unsigned char *address = address_bytes(entry->ifa_addr, &length);
    const unsigned char *mask = address_bytes(entry->ifa_netmask, &length);
    unsigned char subnet[sizeof(struct in6_addr)];
    char text[INET6_ADDRSTRLEN];

    if (!address || !mask || (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
        return;
    for (size_t i = 0; i < length; i++)
        subnet[i] = address[i] & mask[i];
    json_object *item = json_object_new_object();
    const int family = entry->ifa_addr->sa_family;

    json_set_text(item, "interface", entry->ifa_name);
    json_set_text(item, "address", inet_ntop(family, address, text, sizeof(text)));
    json_set_text(item, "subnet", inet_ntop(family, subnet, text, sizeof(text)));
    json_object_array_add(list, item);
}

static json_object *addresses(void)
{
    json_object *list = json_object_new_array();
    struct ifaddrs *entries;

    if (getifaddrs(&entries) != 0)
        return list;
    for (const struct ifaddrs *entry = entries; entry; entry = entry->ifa_next)
        add_address(list, entry);
    freeifaddrs(entries);
    return list;
}

/* The kernel lists default routes first, the best of them foremost. */
static void add_default_route(json_object *host)
{
    FILE *routes = fopen("/proc/net/route", "re");
    char interface[IFNAMSIZ], destination[9];

    if (!routes)
        return;
    if (fscanf(routes, "%*[^\n] %15s %8s", interface, destination) == 2 &&
        strcmp(destination, "00000000") == 0)
        json_set_text(host, "default_route", interface);
    fclose(routes);
}

json_object *locality_describe(void)
{
    json_object *host = json_object_new_object();
    const char *chosen = getenv("RDMASPEC_INTERFACES");
    char *network = file_identity("/proc/self/ns/net");
    struct utsname system = {0};

    uname(&system);
    json_set_text(host, "name", system.nodename);
    json_set_text(host, "network", network);
    json_object_object_add(host, "addresses", addresses());
    add_default_route(host);
    if (chosen && *chosen)
        json_set_text(host, "interfaces", chosen);
    free(network);
    return host;
}
