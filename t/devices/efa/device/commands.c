#include "t/devices/efa/device/commands.h"

#include "t/devices/efa/device/schedule.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct reply failure(int error)
{
    return (struct reply){.error = error};
}

static struct reply made(const struct object *object)
{
    return (struct reply){.handle = object->handle};
}

static void *map(int fd, size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static struct reply create_mr(struct pd *pd, const struct command *command)
{
    struct mr *mr = object_new(pd->object.owner, KIND_MR, sizeof(*mr));
    mr->pd = pd;
    mr->address = command->mr.address;
    mr->iova = command->mr.iova;
    mr->length = command->mr.length;
    mr->access = command->mr.access;
    pd->object.users++;
    return made(&mr->object);
}

static struct reply create_cq(const struct client *client, uint32_t depth, const int *fds)
{
    struct cq_memory *memory = map(fds[0], cq_memory_size(depth));
    if (!memory)
        return failure(errno);
    struct cq *cq = object_new(client, KIND_CQ, sizeof(*cq));
    cq->memory = memory;
    cq->depth = depth;
    cq->channel = fcntl(fds[1], F_DUPFD_CLOEXEC, 0);
    return made(&cq->object);
}

static struct reply begin_life(struct qp *qp)
{
    static uint32_t lives;
    qp->life = ++lives;
    return (struct reply){.handle = qp->object.handle, .qp_num = qp->number, .qp_life = qp->life};
}

static struct reply create_qp(struct pd *pd, const struct command *command, int fd)
{
    const struct client *client = pd->object.owner;
    struct cq *send_cq = object_find(client, KIND_CQ, command->qp.send_cq);
    struct cq *recv_cq = object_find(client, KIND_CQ, command->qp.recv_cq);
    if (!send_cq || !recv_cq)
        return failure(EINVAL);
    uint32_t number = 0;
    while (number < MAX_QP && *qp_slot(client->device, number))
        number++;
    struct qp_memory *memory =
        number < MAX_QP ? map(fd, qp_memory_size(command->qp.recv_depth)) : NULL;
    if (!memory)
        return failure(ENOMEM);

    struct qp *qp = object_new(client, KIND_QP, sizeof(*qp));
    qp->memory = memory;
    qp->pd = pd;
    qp->send_cq = send_cq;
    qp->recv_cq = recv_cq;
    qp->number = number;
    qp->recv_depth = command->qp.recv_depth;
    qp->is_reliable = command->qp.is_reliable;
    qp->takes_unsolicited = command->qp.takes_unsolicited;
    *qp_slot(client->device, number) = qp;
    pd->object.users++;
    send_cq->object.users++;
    recv_cq->object.users++;
    return begin_life(qp);
}

static struct reply count_address_handle(struct pd *pd, uint32_t device, int change)
{
    if (device >= DEVICES)
        return failure(EINVAL);
    pd->address_handles[device] += change;
    pd->object.users += change;
    return (struct reply){0};
}

static struct reply modify_qp(struct qp *qp, const struct command *command)
{
    qp->state = command->modify.state;
    qp->qkey = command->modify.qkey;
    qp->rnr_retry = command->modify.rnr_retry;
    schedule_fetch(qp);
    if (qp->state == IBV_QPS_ERR || qp->state == IBV_QPS_RESET)
        schedule_withdraw(qp, qp->state == IBV_QPS_ERR);
    return qp->state == IBV_QPS_RESET ? begin_life(qp) : (struct reply){.qp_life = qp->life};
}

static void release_qp(struct qp *qp)
{
    schedule_withdraw(qp, false);
    *qp_slot(qp->object.owner->device, qp->number) = NULL;
    qp->pd->object.users--;
    qp->send_cq->object.users--;
    qp->recv_cq->object.users--;
    munmap(qp->memory, qp_memory_size(qp->recv_depth));
}

static void release_cq(struct cq *cq)
{
    munmap(cq->memory, cq_memory_size(cq->depth));
    if (cq->channel >= 0)
        close(cq->channel);
}

static void release(struct object *object)
{
    if (object->kind == KIND_MR)
        ((struct mr *)object)->pd->object.users--;
    else if (object->kind == KIND_CQ)
        release_cq((struct cq *)object);
    else if (object->kind == KIND_QP)
        release_qp((struct qp *)object);
    object_free(object);
}

static struct reply destroy(const struct client *client, uint32_t handle)
{
    struct object *object = NULL;
    for (enum kind kind = KIND_PD; !object && kind <= KIND_QP; kind++)
        object = object_find(client, kind, handle);
    if (!object || object->users)
        return failure(object ? EBUSY : EINVAL);
    release(object);
    return (struct reply){0};
}

struct reply command_run(struct client *client, const struct command *command,
                         const int fds[COMMAND_FDS])
{
    struct pd *pd = object_find(client, KIND_PD, command->handle);
    struct qp *qp = object_find(client, KIND_QP, command->handle);
    switch (command->code) {
    case COMMAND_OPEN:
        client->device = command->device % DEVICES;
        return (struct reply){0};
    case COMMAND_CREATE_PD:
        return made(object_new(client, KIND_PD, sizeof(struct pd)));
    case COMMAND_CREATE_MR:
        return pd ? create_mr(pd, command) : failure(EINVAL);
    case COMMAND_CREATE_CQ:
        return create_cq(client, command->cq_depth, fds);
    case COMMAND_CREATE_QP:
        return pd ? create_qp(pd, command, fds[0]) : failure(EINVAL);
    case COMMAND_CREATE_AH:
        return pd ? count_address_handle(pd, command->device, 1) : failure(EINVAL);
    case COMMAND_DESTROY_AH:
        return pd ? count_address_handle(pd, command->device, -1) : failure(EINVAL);
    case COMMAND_DESTROY:
        return destroy(client, command->handle);
    case COMMAND_MODIFY_QP:
        return qp ? modify_qp(qp, command) : failure(EINVAL);
    case COMMAND_DOORBELL:
        if (qp)
            schedule_fetch(qp);
        return (struct reply){0};
    }
    return failure(EOPNOTSUPP);
}

void client_leave(const struct client *client)
{
    for (struct object *object; (object = object_newest(client));)
        release(object);
}
