/*
 * Preloaded, it makes the real libfabric misbehave in the way that TRAFFIC_FAULT names. Transfers,
 * receives and completions are each counted from 0. The fault strikes number TRAFFIC_FAULT_AT, and
 * with TRAFFIC_FAULT_EVERY again at that interval.
 */
#include "t/mutants/race.h"

#include <dlfcn.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HELD_LIMIT = 4096
};

/* The provider's own tables, and the ones that stand in for them. */
static struct {
    struct fi_ops_fabric fabric;
    struct fi_ops_domain domain;
    struct fi_ops_msg msg;
    struct fi_ops_tagged tagged;
    struct fi_ops_rma rma;
    struct fi_ops_cq cq;
} real, hooked;

static struct {
    unsigned long transfers;
    unsigned long receives;
    unsigned long completions;
    unsigned char *read_buffer; /* to be spoilt once its read completes */
    void *read_context;
    unsigned char held[HELD_LIMIT];
    size_t held_length;
    uint64_t last_tag;
} state;

static unsigned long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 0) : 0;
}

static bool strikes(const char *fault, unsigned long number)
{
    const char *chosen = getenv("TRAFFIC_FAULT");
    const unsigned long at = setting("TRAFFIC_FAULT_AT");
    const unsigned long every = setting("TRAFFIC_FAULT_EVERY");
    return chosen && strcmp(chosen, fault) == 0 && number >= at &&
           (every ? (number - at) % every == 0 : number == at);
}

static bool strikes_transfer(const char *fault)
{
    return strikes(fault, state.transfers);
}

/* Gives the length to send. The spoilt byte is the same if the call has to be repeated. */
static size_t tamper(const void *buffer, size_t length)
{
    if (strikes_transfer("delay"))
        sleep(1);
    if (strikes_transfer("corrupt"))
        ((unsigned char *)buffer)[length / 2] = 0;
    return length + strikes_transfer("lengthen") - strikes_transfer("shorten");
}

static uint64_t tamper_data(uint64_t data)
{
    return strikes_transfer("narrow_data") ? (uint32_t)data : data;
}

static ssize_t counted(ssize_t code)
{
    state.transfers += code == 0;
    return code;
}

/* With `overlap`, a send or a read of the queue fails if it meets another. */
static bool overlaps(void)
{
    static atomic_int inside;
    return strikes("overlap", 0) && collides(&inside);
}

static ssize_t on_send(struct fid_ep *ep, const void *buffer, size_t length, void *desc,
                       fi_addr_t peer, void *context)
{
    if (overlaps())
        return -FI_EBUSY;
    return counted(real.msg.send(ep, buffer, tamper(buffer, length), desc, peer, context));
}

/* An injected message has no completion, so it can be dropped, repeated or held back. */
static ssize_t on_inject(struct fid_ep *ep, const void *buffer, size_t length, fi_addr_t peer)
{
    if (strikes_transfer("drop"))
        return counted(0);
    if (strikes_transfer("swap") && length <= HELD_LIMIT) {
        memcpy(state.held, buffer, state.held_length = length);
        return counted(0);
    }
    const ssize_t code = real.msg.inject(ep, buffer, tamper(buffer, length), peer);
    if (code == 0 && strikes_transfer("repeat"))
        real.msg.inject(ep, buffer, length, peer);
    if (code == 0 && state.held_length &&
        real.msg.inject(ep, state.held, state.held_length, peer) == 0)
        state.held_length = 0;
    return counted(code);
}

/* With `spill`, the byte after the buffer is written. */
static ssize_t on_receive(struct fid_ep *ep, const struct fi_msg *message, uint64_t flags)
{
    const ssize_t code = real.msg.recvmsg(ep, message, flags);
    if (code == 0 && strikes("spill", state.receives++))
        ((unsigned char *)message->msg_iov->iov_base)[message->msg_iov->iov_len] = 1;
    return code;
}

/* With `mistag`, it has the tag of the one before. */
static ssize_t on_tagged_inject(struct fid_ep *ep, const void *buffer, size_t length,
                                fi_addr_t peer, uint64_t tag)
{
    const ssize_t code = real.tagged.inject(ep, buffer, tamper(buffer, length), peer,
                                            strikes_transfer("mistag") ? state.last_tag : tag);
    if (code == 0)
        state.last_tag = tag;
    return counted(code);
}

static ssize_t on_write(struct fid_ep *ep, const void *buffer, size_t length, void *desc,
                        fi_addr_t peer, uint64_t address, uint64_t key, void *context)
{
    if (strikes_transfer("refuse"))
        return -FI_EIO;
    return counted(
        real.rma.write(ep, buffer, tamper(buffer, length), desc, peer, address, key, context));
}

static ssize_t on_inject_write(struct fid_ep *ep, const void *buffer, size_t length, fi_addr_t peer,
                               uint64_t address, uint64_t key)
{
    if (strikes_transfer("drop"))
        return counted(0);
    return counted(real.rma.inject(ep, buffer, tamper(buffer, length), peer, address, key));
}

static ssize_t on_writedata(struct fid_ep *ep, const void *buffer, size_t length, void *desc,
                            uint64_t data, fi_addr_t peer, uint64_t address, uint64_t key,
                            void *context)
{
    return counted(real.rma.writedata(ep, buffer, tamper(buffer, length), desc, tamper_data(data),
                                      peer, address, key, context));
}

static ssize_t on_inject_writedata(struct fid_ep *ep, const void *buffer, size_t length,
                                   uint64_t data, fi_addr_t peer, uint64_t address, uint64_t key)
{
    if (strikes_transfer("drop"))
        return counted(0);
    if (strikes_transfer("repeat"))
        real.rma.injectdata(ep, buffer, length, data, peer, address, key);
    return counted(real.rma.injectdata(ep, buffer, tamper(buffer, length), tamper_data(data), peer,
                                       address, key));
}

static ssize_t on_read(struct fid_ep *ep, void *buffer, size_t length, void *desc, fi_addr_t peer,
                       uint64_t address, uint64_t key, void *context)
{
    if (strikes_transfer("corrupt")) {
        state.read_buffer = (unsigned char *)buffer + length / 2;
        state.read_context = context;
    }
    length = length + strikes_transfer("lengthen") - strikes_transfer("shorten");
    return counted(real.rma.read(ep, buffer, length, desc, peer, address, key, context));
}

/* One entry at a time, of the tagged format. */
static ssize_t on_cq_read(struct fid_cq *cq, void *buffer, size_t count)
{
    struct fi_cq_tagged_entry *entry = buffer;
    if (overlaps())
        return -FI_EBUSY;
    const ssize_t code = real.cq.read(cq, buffer, count > 0);
    if (code != 1)
        return code;
    if (state.read_buffer && entry->op_context == state.read_context) {
        *state.read_buffer = 0;
        state.read_buffer = NULL;
    }
    const unsigned long number = state.completions++;
    if (strikes("wrong_context", number))
        entry->op_context = &state;
    if (strikes("wrong_tag", number))
        entry->tag ^= UINT64_C(1) << 31;
    if (strikes("repeat_completion", number) && count > 1) {
        entry[1] = entry[0];
        return 2;
    }
    return strikes("lose_completion", number) ? -FI_EAGAIN : 1;
}

static int on_cq_open(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **cq,
                      void *context)
{
    const int code = real.domain.cq_open(domain, attr, cq, context);
    if (code == 0) {
        hooked.cq = real.cq = *(*cq)->ops;
        hooked.cq.read = on_cq_read;
        (*cq)->ops = &hooked.cq;
    }
    return code;
}

static int on_endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **ep,
                       void *context)
{
    const int code = real.domain.endpoint(domain, info, ep, context);
    if (code != 0)
        return code;
    hooked.msg = real.msg = *(*ep)->msg;
    hooked.msg.send = on_send;
    hooked.msg.inject = on_inject;
    hooked.msg.recvmsg = on_receive;
    (*ep)->msg = &hooked.msg;
    if ((*ep)->tagged) {
        hooked.tagged = real.tagged = *(*ep)->tagged;
        hooked.tagged.inject = on_tagged_inject;
        (*ep)->tagged = &hooked.tagged;
    }
    if ((*ep)->rma) {
        hooked.rma = real.rma = *(*ep)->rma;
        hooked.rma.write = on_write;
        hooked.rma.inject = on_inject_write;
        hooked.rma.writedata = on_writedata;
        hooked.rma.injectdata = on_inject_writedata;
        hooked.rma.read = on_read;
        (*ep)->rma = &hooked.rma;
    }
    return 0;
}

static int on_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain,
                     void *context)
{
    const int code = real.fabric.domain(fabric, info, domain, context);
    if (code == 0) {
        hooked.domain = real.domain = *(*domain)->ops;
        hooked.domain.endpoint = on_endpoint;
        hooked.domain.cq_open = on_cq_open;
        (*domain)->ops = &hooked.domain;
    }
    return code;
}

/* The tests use providers that are not layered, so there is one set of tables. */
int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    int (*open_fabric)(struct fi_fabric_attr *, struct fid_fabric **, void *);
    *(void **)&open_fabric = dlsym(RTLD_NEXT, "fi_fabric");
    const int code = open_fabric(attr, fabric, context);
    if (code == 0) {
        memset(&state, 0, sizeof(state));
        hooked.fabric = real.fabric = *(*fabric)->ops;
        hooked.fabric.domain = on_domain;
        (*fabric)->ops = &hooked.fabric;
    }
    return code;
}
