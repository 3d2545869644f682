#include "drivers/verbs/connect/cm_address.h"

#include "drivers/verbs/device/netdev.h"

#include <netdb.h>
#include <stdio.h>

bool cm_address(struct call *call, const char *text, uint16_t port,
                struct sockaddr_storage *address)
{
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                                   .ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    char service[sizeof("65535")];

    snprintf(service, sizeof(service), "%u", port);
    if (getaddrinfo(text, service, &hints, &found) != 0)
        return call_misuse(call, "'%s' is not an IP address", text);
    *address = (struct sockaddr_storage){0};
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool cm_own_address(struct call *call, uint16_t port, struct sockaddr_storage *address)
{
    const struct ip_address own = port_ip_address(call_session(call));

    if (!own.text[0])
        return call_unsupported(call, EADDRNOTAVAIL, "rdma_cm needs an IP address on %s",
                                call_target(call));
    return cm_address(call, own.text, port, address);
}
