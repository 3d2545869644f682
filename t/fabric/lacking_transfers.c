/* Holds each transfer to what the provider offered. */
#include "t/fabric/lacking.h"
#include "t/mutants/fabric_tables.h"

#include <rdma/fi_atomic.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <stdio.h>

static void demand(bool met, const char *breach)
{
    if (met)
        return;
    fprintf(stderr, "lacking provider: %s\n", breach);
    abort();
}

static void check_receive(const struct iovec *iov, size_t count, uint64_t flags)
{
    demand(count <= limit("iov_limit", SIZE_MAX), "too many segments");
    demand(count == 0 || iov->iov_base || flags & (FI_PEEK | FI_INJECT) || !lacks("unregistered"),
           "a segment outside registered memory");
}

static void check_transmit(const struct iovec *iov, size_t count, uint64_t flags)
{
    size_t length = 0;
    check_receive(iov, count, flags);
    for (size_t i = 0; i < count; i++)
        length += iov[i].iov_len;
    demand(length <= limit("max_msg_size", SIZE_MAX), "too long");
    demand(!(flags & FI_INJECT) || length <= limit("inject_size", SIZE_MAX), "too long to inject");
    demand(!(flags & FI_REMOTE_CQ_DATA) || limit("cq_data_size", SIZE_MAX) > 0, "CQ data");
    demand(!(flags & FI_DELIVERY_COMPLETE) || !lacks("delivery_complete"), "delivery_complete");
}

static void check_tag(uint64_t bits)
{
    demand(!(bits & ~limit("tag_mask", UINT64_MAX)), "a reserved tag bit");
}

bool has_atomic(int datatype, int op)
{
    return !lacks("rich_atomics") || (datatype == FI_UINT64 && (op == FI_SUM || op == FI_CSWAP));
}

static void check_atomic(int datatype, int op, size_t count)
{
    demand(has_atomic(datatype, op), "an atomic that is not valid");
    demand(count <= limit("atomic_count", SIZE_MAX), "too many elements");
}

/* clang-format off */
#define LIST(...) __VA_ARGS__
#define WRAP(table, member, parameters, arguments, checks)                                         \
    static ssize_t table##_##member(struct fid_ep *ep, LIST parameters)                            \
    {                                                                                              \
        LIST checks;                                                                               \
        return ORIGINAL(ep->table)->member(ep, LIST arguments);                                    \
    }

/* Groups of parameters, each with the arguments that pass them on. */
#define OUT const void *buf, size_t len
#define IN void *buf, size_t len
#define VECTOR const struct iovec *iov, void **desc, size_t count
#define REMOTE fi_addr_t peer, uint64_t addr, uint64_t key
#define KIND enum fi_datatype datatype, enum fi_op op
#define SENDS(flags) check_transmit(&(struct iovec){(void *)buf, len}, 1, flags)
#define RECEIVES check_receive(&(struct iovec){buf, len}, 1, 0)
#define SENDS_MSG check_transmit(msg->msg_iov, msg->iov_count, flags)
#define RECEIVES_MSG check_receive(msg->msg_iov, msg->iov_count, flags)
#define DATA FI_REMOTE_CQ_DATA

WRAP(msg, recv, (IN, void *desc, fi_addr_t peer, void *context), (buf, len, desc, peer, context), (RECEIVES))
WRAP(msg, recvv, (VECTOR, fi_addr_t peer, void *context), (iov, desc, count, peer, context), (check_receive(iov, count, 0)))
WRAP(msg, recvmsg, (const struct fi_msg *msg, uint64_t flags), (msg, flags), (RECEIVES_MSG))
WRAP(msg, send, (OUT, void *desc, fi_addr_t peer, void *context), (buf, len, desc, peer, context), (SENDS(0)))
WRAP(msg, sendv, (VECTOR, fi_addr_t peer, void *context), (iov, desc, count, peer, context), (check_transmit(iov, count, 0)))
WRAP(msg, sendmsg, (const struct fi_msg *msg, uint64_t flags), (msg, flags), (SENDS_MSG))
WRAP(msg, inject, (OUT, fi_addr_t peer), (buf, len, peer), (SENDS(FI_INJECT)))
WRAP(msg, senddata, (OUT, void *desc, uint64_t data, fi_addr_t peer, void *context), (buf, len, desc, data, peer, context), (SENDS(DATA)))
WRAP(msg, injectdata, (OUT, uint64_t data, fi_addr_t peer), (buf, len, data, peer), (SENDS(FI_INJECT | DATA)))

WRAP(tagged, recv, (IN, void *desc, fi_addr_t peer, uint64_t tag, uint64_t ignore, void *context), (buf, len, desc, peer, tag, ignore, context), (RECEIVES, check_tag(tag | ignore)))
WRAP(tagged, recvv, (VECTOR, fi_addr_t peer, uint64_t tag, uint64_t ignore, void *context), (iov, desc, count, peer, tag, ignore, context), (check_receive(iov, count, 0), check_tag(tag | ignore)))
WRAP(tagged, recvmsg, (const struct fi_msg_tagged *msg, uint64_t flags), (msg, flags), (RECEIVES_MSG, check_tag(msg->tag | msg->ignore)))
WRAP(tagged, send, (OUT, void *desc, fi_addr_t peer, uint64_t tag, void *context), (buf, len, desc, peer, tag, context), (SENDS(0), check_tag(tag)))
WRAP(tagged, sendv, (VECTOR, fi_addr_t peer, uint64_t tag, void *context), (iov, desc, count, peer, tag, context), (check_transmit(iov, count, 0), check_tag(tag)))
WRAP(tagged, sendmsg, (const struct fi_msg_tagged *msg, uint64_t flags), (msg, flags), (SENDS_MSG, check_tag(msg->tag)))
WRAP(tagged, inject, (OUT, fi_addr_t peer, uint64_t tag), (buf, len, peer, tag), (SENDS(FI_INJECT), check_tag(tag)))
WRAP(tagged, senddata, (OUT, void *desc, uint64_t data, fi_addr_t peer, uint64_t tag, void *context), (buf, len, desc, data, peer, tag, context), (SENDS(DATA), check_tag(tag)))
WRAP(tagged, injectdata, (OUT, uint64_t data, fi_addr_t peer, uint64_t tag), (buf, len, data, peer, tag), (SENDS(FI_INJECT | DATA), check_tag(tag)))

#define READS demand(!lacks("rma_read"), "a read")
#define WRITES demand(!lacks("rma_write"), "a write")
#define TARGETS demand(msg->rma_iov_count <= limit("iov_limit", SIZE_MAX), "too many remote segments")

WRAP(rma, read, (IN, void *desc, REMOTE, void *context), (buf, len, desc, peer, addr, key, context), (READS, SENDS(0)))
WRAP(rma, readv, (VECTOR, REMOTE, void *context), (iov, desc, count, peer, addr, key, context), (READS, check_transmit(iov, count, 0)))
WRAP(rma, readmsg, (const struct fi_msg_rma *msg, uint64_t flags), (msg, flags), (READS, SENDS_MSG, TARGETS))
WRAP(rma, write, (OUT, void *desc, REMOTE, void *context), (buf, len, desc, peer, addr, key, context), (WRITES, SENDS(0)))
WRAP(rma, writev, (VECTOR, REMOTE, void *context), (iov, desc, count, peer, addr, key, context), (WRITES, check_transmit(iov, count, 0)))
WRAP(rma, writemsg, (const struct fi_msg_rma *msg, uint64_t flags), (msg, flags), (WRITES, SENDS_MSG, TARGETS))
WRAP(rma, inject, (OUT, REMOTE), (buf, len, peer, addr, key), (WRITES, SENDS(FI_INJECT)))
WRAP(rma, writedata, (OUT, void *desc, uint64_t data, REMOTE, void *context), (buf, len, desc, data, peer, addr, key, context), (WRITES, SENDS(DATA)))
WRAP(rma, injectdata, (OUT, uint64_t data, REMOTE), (buf, len, data, peer, addr, key), (WRITES, SENDS(FI_INJECT | DATA)))

WRAP(atomic, write, (OUT, void *desc, REMOTE, KIND, void *context), (buf, len, desc, peer, addr, key, datatype, op, context), (check_atomic(datatype, op, len)))
WRAP(atomic, writemsg, (const struct fi_msg_atomic *msg, uint64_t flags), (msg, flags), (check_atomic(msg->datatype, msg->op, msg->rma_iov->count), TARGETS))
WRAP(atomic, inject, (OUT, REMOTE, KIND), (buf, len, peer, addr, key, datatype, op), (check_atomic(datatype, op, len), demand(len * sizeof(uint64_t) <= limit("inject_size", SIZE_MAX), "too long to inject")))
WRAP(atomic, readwrite, (OUT, void *desc, void *old, void *old_desc, REMOTE, KIND, void *context), (buf, len, desc, old, old_desc, peer, addr, key, datatype, op, context), (check_atomic(datatype, op, len)))
WRAP(atomic, compwrite, (OUT, void *desc, const void *compare, void *compare_desc, void *old, void *old_desc, REMOTE, KIND, void *context), (buf, len, desc, compare, compare_desc, old, old_desc, peer, addr, key, datatype, op, context), (check_atomic(datatype, op, len)))

#define VALID(member)                                                                              \
    static int atomic_##member(struct fid_ep *ep, KIND, size_t *count)                             \
    {                                                                                              \
        if (!has_atomic(datatype, op))                                                             \
            return -FI_EOPNOTSUPP;                                                                 \
        const int code = ORIGINAL(ep->atomic)->member(ep, datatype, op, count);                    \
        if (code == 0)                                                                             \
            *count = limit("atomic_count", *count);                                                \
        return code;                                                                               \
    }
VALID(writevalid)
VALID(readwritevalid)
VALID(compwritevalid)

#define USE(table, member) (ep->table->member = table##_##member)

void limit_transfers(struct fid_ep *ep)
{
    OWN_TABLE(ep->msg);
    USE(msg, recv), USE(msg, recvv), USE(msg, recvmsg), USE(msg, send), USE(msg, sendv);
    USE(msg, sendmsg), USE(msg, inject), USE(msg, senddata), USE(msg, injectdata);
    if (ep->tagged) {
        OWN_TABLE(ep->tagged);
        USE(tagged, recv), USE(tagged, recvv), USE(tagged, recvmsg), USE(tagged, send);
        USE(tagged, sendv), USE(tagged, sendmsg), USE(tagged, inject), USE(tagged, senddata);
        USE(tagged, injectdata);
    }
    if (ep->rma) {
        OWN_TABLE(ep->rma);
        USE(rma, read), USE(rma, readv), USE(rma, readmsg), USE(rma, write), USE(rma, writev);
        USE(rma, writemsg), USE(rma, inject), USE(rma, writedata), USE(rma, injectdata);
    }
    if (ep->atomic) {
        OWN_TABLE(ep->atomic);
        USE(atomic, write), USE(atomic, writemsg), USE(atomic, inject), USE(atomic, readwrite);
        USE(atomic, compwrite), USE(atomic, writevalid), USE(atomic, readwritevalid);
        USE(atomic, compwritevalid);
    }
}
/* clang-format on */
