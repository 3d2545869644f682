/* A cable to another guest, made of two unix sockets. */
#ifndef RDMASPEC_VM_HOST_LINK_H
#define RDMASPEC_VM_HOST_LINK_H

struct guest_link {
    const char *own_socket;
    const char *other_socket;
    /* IPv4 addresses between commas. Each gets a card, and a Soft-RoCE device on it. */
    const char *addresses;
};

#endif
