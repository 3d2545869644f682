/* One posted operation: its arguments as the library takes them, and its context. */
#ifndef RDMASPEC_FABRIC_TRANSFER_H
#define RDMASPEC_FABRIC_TRANSFER_H

#include "drivers/fabric/endpoint.h"

#include <rdma/fi_rma.h>
#include <rdma/fi_trigger.h>

/* Local memory. The forms without a vector use the first segment. */
struct segments {
    struct iovec *iov; /* for an atomic, lengths count elements, as in struct fi_ioc */
    void **desc;
    size_t count;
};

/* It outlasts its last completion, which meets FI_CONTEXT, FI_CONTEXT2 and FI_ASYNC_IOV. */
struct transfer {
    struct fi_triggered_context2 *context; /* the provider's until the operation completes */
    uint64_t number;                       /* what specs call the context */
    const struct verb *verb;
    struct endpoint *endpoint; /* good only while that endpoint lives */
    uint64_t endpoint_id;
    struct fid_ep *ep;
    struct segments local;
    struct segments result;
    struct segments compare;
    struct fi_rma_iov *rma;
    size_t rma_count;
    fi_addr_t address;
    uint64_t tag;
    uint64_t ignore;
    uint64_t data;
    uint64_t flags;
    enum fi_datatype datatype;
    enum fi_op op;
    bool repeats; /* it may complete more than once */
    bool completed;
    bool finished; /* nothing more is due, so it may be freed */
    struct transfer *next;
};

enum verb_trait {
    VERB_RECEIVES = 1 << 0,
    VERB_REMOTE = 1 << 1,  /* it names the peer's memory */
    VERB_ATOMIC = 1 << 2,  /* it counts elements, not bytes */
    VERB_VECTOR = 1 << 3,  /* it takes several segments */
    VERB_MESSAGE = 1 << 4, /* it takes flags too */
    VERB_INJECTS = 1 << 5, /* it has no context and no completion */
};

/* One of the library's functions that post. */
struct verb {
    const char *function;
    ssize_t (*issue)(const struct transfer *transfer);
    unsigned int traits;
};

bool transfer_post(struct call *call, const struct verb *verb);

/* Given issue_NAME, which calls fi_NAME, defines run_NAME for an operation's row. */
#define VERB(name, traits)                                                                         \
    static bool run_##name(struct call *call)                                                      \
    {                                                                                              \
        static const struct verb verb = {"fi_" #name, issue_##name, (traits)};                     \
        return transfer_post(call, &verb);                                                         \
    }

/* The first segment as the plain forms take it: buffer, length and descriptor. */
#define BUFFER(segments) (segments).iov->iov_base, (segments).iov->iov_len, (segments).desc[0]

/* One table for each form, so that an axis can range over operations. */
extern const struct field plain_args[];
extern const struct field vector_args[];
extern const struct field message_args[];

/* Fills in a transfer from those arguments. */
bool transfer_read(struct call *call, struct transfer *transfer);

/*
 * Gives the number of a completion's op_context. False if no operation awaits that completion.
 * `flags` are 0 if the queue's format has none.
 */
bool transfer_completed(struct call *call, const void *context, uint64_t flags, bool failed,
                        uint64_t *number);

/* For the end of the case, when every object is closed. */
void transfers_free(struct session *session);

/* Posts an endpoint's receives again, once it has been reopened. */
bool transfers_repost(struct call *call, struct endpoint *endpoint);

extern const struct module transfer_module;

#endif
