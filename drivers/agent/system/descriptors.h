/* Where a worker finds the protocol. Its standard output is the library's to misuse. */
#ifndef RDMASPEC_AGENT_SYSTEM_DESCRIPTORS_H
#define RDMASPEC_AGENT_SYSTEM_DESCRIPTORS_H

enum {
    REQUEST_FD = 3,
    REPLY_FD = 4,
};

#endif
