#include "t/devices/efa/device/dma.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    CHUNK = 128 * 1024
};

static bool covers(const struct mr *mr, const struct ibv_sge *segment)
{
    return segment->addr >= mr->iova && segment->length <= mr->length &&
           segment->addr - mr->iova <= mr->length - segment->length;
}

bool span_resolve(struct span *span, const struct pd *pd, const struct ibv_sge *segments,
                  size_t count, uint32_t access)
{
    *span = (struct span){.pid = pd->object.owner->pid};
    for (const struct ibv_sge *segment = segments; segment < segments + count; segment++) {
        if (segment->length == 0)
            continue;
        const struct mr *mr = object_find(pd->object.owner, KIND_MR, segment->lkey);
        if (!mr || mr->pd != pd || (mr->access & access) != access || !covers(mr, segment))
            return false;
        const uintptr_t address = mr->address + (segment->addr - mr->iova);
        span->pieces[span->count++] = (struct iovec){(void *)address, segment->length};
        span->length += segment->length;
    }
    return true;
}

struct span span_of_bytes(void *bytes, size_t length)
{
    return (struct span){getpid(), length, 1, {{bytes, length}}};
}

static struct span part_of(const struct span *span, size_t offset, size_t length)
{
    struct span part = {.pid = span->pid};
    for (const struct iovec *piece = span->pieces; part.length < length; piece++) {
        const size_t skipped = MIN(offset, piece->iov_len);
        const size_t taken = MIN(piece->iov_len - skipped, length - part.length);
        part.pieces[part.count++] = (struct iovec){(char *)piece->iov_base + skipped, taken};
        part.length += taken;
        offset -= skipped;
    }
    return part;
}

static enum dma_result result_of(ssize_t count, size_t length, enum dma_result if_short)
{
    if (count < 0 && (errno == EPERM || errno == ENOSYS))
        err(EXIT_FAILURE, "cannot reach the memory of another process");
    if (count < 0 && errno == ESRCH)
        return DMA_PROCESS_ENDED;
    return count == (ssize_t)length ? DMA_DONE : if_short;
}

enum dma_result dma_copy(const struct span *target, size_t offset, const struct span *source)
{
    static char buffer[CHUNK];
    const size_t chunks = howmany(source->length, CHUNK);
    const size_t first = chunks > 1 ? (size_t)lrand48() % chunks : 0;
    for (size_t i = 0; i < chunks; i++) {
        const size_t start = (first + i) % chunks * CHUNK;
        const struct iovec own = {buffer, MIN(source->length - start, (size_t)CHUNK)};
        const struct span from = part_of(source, start, own.iov_len);
        const struct span to = part_of(target, offset + start, own.iov_len);
        enum dma_result result =
            result_of(process_vm_readv(from.pid, &own, 1, from.pieces, from.count, 0), own.iov_len,
                      DMA_SOURCE_GONE);
        if (result == DMA_DONE)
            result = result_of(process_vm_writev(to.pid, &own, 1, to.pieces, to.count, 0),
                               own.iov_len, DMA_TARGET_GONE);
        if (result != DMA_DONE)
            return result;
    }
    return DMA_DONE;
}
