#include "t/devices/efa/library/cq.h"

#include "t/devices/efa/library/link.h"
#include "t/devices/efa/library/poll.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utlist.h>

EXPORTED struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context)
{
    struct channel *channel = malloc(sizeof(*channel));
    int ends[2];
    if (!channel || pipe2(ends, O_CLOEXEC) != 0) {
        free(channel);
        return NULL;
    }
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    *channel = (struct channel){.verbs = {context, ends[0], 0}, .device_end = ends[1]};
    return &channel->verbs;
}

EXPORTED int ibv_destroy_comp_channel(struct ibv_comp_channel *channel)
{
    if (channel->refcnt)
        return EBUSY;
    close(channel->fd);
    close(((struct channel *)channel)->device_end);
    free(channel);
    return 0;
}

static void set_on_channel(struct cq *cq, bool is_on)
{
    struct channel *channel = (struct channel *)cq->verbs.channel;
    if (!channel)
        return;
    pthread_mutex_lock(&cq->verbs.context->mutex);
    if (is_on)
        LL_PREPEND(channel->cqs, cq);
    else
        LL_DELETE(channel->cqs, cq);
    channel->verbs.refcnt += is_on ? 1 : -1;
    pthread_mutex_unlock(&cq->verbs.context->mutex);
}

static int check(const struct ibv_context *context, const struct ibv_cq_init_attr_ex *attr)
{
    const uint32_t flags = attr->comp_mask & IBV_CQ_INIT_ATTR_MASK_FLAGS ? attr->flags : 0;
    if (attr->comp_mask & ~IBV_CQ_INIT_ATTR_MASK_FLAGS || attr->wc_flags & ~IBV_WC_STANDARD_FLAGS ||
        flags & ~IBV_CREATE_CQ_ATTR_SINGLE_THREADED)
        return EOPNOTSUPP;
    const bool fits = attr->cqe >= 1 && attr->cqe <= MAX_CQE &&
                      attr->comp_vector < (uint32_t)context->num_comp_vectors;
    return fits && (!attr->channel || attr->channel->context == context) ? 0 : EINVAL;
}

static struct ibv_cq_ex *create(struct ibv_context *context, const struct ibv_cq_init_attr_ex *attr,
                                uint64_t efa_wc_flags)
{
    const int error = check(context, attr);
    struct cq *cq = error ? fail_with(error) : calloc(1, sizeof(*cq));
    if (!cq)
        return NULL;
    const uint32_t depth = power_of_two_from(attr->cqe);
    void *memory;
    const struct reply reply = link_ask_with_memory(
        context, (struct command){COMMAND_CREATE_CQ, .cq_depth = depth}, cq_memory_size(depth),
        attr->channel ? ((struct channel *)attr->channel)->device_end : -1, &memory);
    if (reply.error) {
        free(cq);
        return fail_with(reply.error);
    }
    cq->verbs = (struct ibv_cq){context,
                                attr->channel,
                                attr->cq_context,
                                reply.handle,
                                (int)depth,
                                PTHREAD_MUTEX_INITIALIZER,
                                PTHREAD_COND_INITIALIZER,
                                0,
                                0};
    cq->memory = memory;
    pthread_mutex_init(&cq->poll_lock, NULL);
    cq_set_readers(cq, attr->wc_flags, efa_wc_flags);
    set_on_channel(cq, true);
    return &cq->extended;
}

struct ibv_cq_ex *cq_create_ex(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr)
{
    return create(context, attr, 0);
}

EXPORTED struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe, void *cq_context,
                                      struct ibv_comp_channel *channel, int comp_vector)
{
    const struct ibv_cq_init_attr_ex attr = {
        .cqe = cqe, .cq_context = cq_context, .channel = channel, .comp_vector = comp_vector};
    return ibv_cq_ex_to_cq(create(context, &attr, 0));
}

EXPORTED struct ibv_cq_ex *efadv_create_cq(struct ibv_context *context,
                                           struct ibv_cq_init_attr_ex *attr,
                                           struct efadv_cq_init_attr *efa_attr, uint32_t inlen)
{
    const uint64_t supported =
        EFADV_WC_EX_WITH_SGID |
        (context_of(context)->model >= MODEL_WRITES ? EFADV_WC_EX_WITH_IS_UNSOLICITED : 0);
    if (inlen < sizeof(*efa_attr) || efa_attr->comp_mask)
        return fail_with(EINVAL);
    if (efa_attr->wc_flags & ~supported || !is_zero_beyond(efa_attr, sizeof(*efa_attr), inlen))
        return fail_with(EOPNOTSUPP);
    return create(context, attr, efa_attr->wc_flags);
}

EXPORTED struct efadv_cq *efadv_cq_from_ibv_cq_ex(struct ibv_cq_ex *cq)
{
    return &((struct cq *)cq)->efadv;
}

/* ibv_get_cq_event(3): this waits until every event that was taken has been acknowledged. */
EXPORTED int ibv_destroy_cq(struct ibv_cq *cq)
{
    struct cq *own = (struct cq *)cq;
    const int error = link_destroy(cq->context, cq->handle);
    if (error)
        return error;
    set_on_channel(own, false);
    pthread_mutex_lock(&cq->mutex);
    while (cq->comp_events_completed != own->events_taken)
        pthread_cond_wait(&cq->cond, &cq->mutex);
    pthread_mutex_unlock(&cq->mutex);
    munmap(own->memory, cq_memory_size(cq->cqe));
    free(own);
    return 0;
}

int cq_arm(struct ibv_cq *cq, int solicited_only)
{
    if (solicited_only)
        return EOPNOTSUPP;
    ((struct cq *)cq)->memory->ring.armed = true;
    return 0;
}

/* The event of a queue that has since been destroyed is passed over. */
EXPORTED int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq,
                              void **cq_context)
{
    struct cq *found = NULL;
    while (!found) {
        uint32_t handle;
        if (read(channel->fd, &handle, sizeof(handle)) != sizeof(handle))
            return -1;
        pthread_mutex_lock(&channel->context->mutex);
        LL_SEARCH_SCALAR(((struct channel *)channel)->cqs, found, verbs.handle, handle);
        if (found)
            found->events_taken++;
        pthread_mutex_unlock(&channel->context->mutex);
    }
    *cq = &found->verbs;
    *cq_context = found->verbs.cq_context;
    return 0;
}
