/* How much one operation can carry. An endpoint's attributes give only the largest of these. */
#ifndef RDMASPEC_FABRIC_DEVICE_LIMITS_H
#define RDMASPEC_FABRIC_DEVICE_LIMITS_H

#include "drivers/sdk/record.h"

#include <rdma/fabric.h>

struct size_limits {
    size_t longest;
    size_t injected;
};

struct limits {
    struct size_limits send;
    struct size_limits tagged;
    struct size_limits rma;
    struct size_limits atomic;
};

/* clang-format off */
#define LIMIT_ROWS(kind, what)                                                                     \
    F_INTEGER("max_" #kind "_size", "The longest " what ": from fi_getopt, or else max_msg_size"), \
    F_INTEGER("inject_" #kind "_size", "The longest to inject: from fi_getopt, or else inject_size")

#define LIMITS_ROWS                                                                                \
    LIMIT_ROWS(send, "untagged message"), LIMIT_ROWS(tagged, "tagged message"),                    \
    LIMIT_ROWS(rma, "read or write"), LIMIT_ROWS(atomic, "atomic operation")
/* clang-format on */

struct limits limits_from_attributes(const struct fi_info *info);
/* Those that an enabled endpoint gives, for the capabilities that it has. */
struct limits limits_from_endpoint(struct fid *endpoint, const struct fi_info *info);
void limits_describe(const struct limits *limits, struct record *fields);

#endif
