/* Ordinary and huge pages. The kernel zeroes them on first use, so nothing is touched here. */
#include "drivers/agent/memory/backend.h"
#include "drivers/sdk/call.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static bool map(struct call *call, struct allocation *allocation, size_t size)
{
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    /* Not an errno that a spec may expect: it would pass for the device's answer. */
    if (base == MAP_FAILED)
        return call_misuse(call, "cannot allocate %zu bytes: %s", size, strerror(errno));
    allocation->base = base;
    allocation->size = size;
    return true;
}

static void unmap(const struct allocation *allocation)
{
    munmap(allocation->base, allocation->size);
}

static bool allocate_pages(struct call *call, struct allocation *allocation, size_t length,
                           size_t margin)
{
    if (!map(call, allocation, length + 2 * margin))
        return false;
    allocation->start = allocation->base + margin;
    return true;
}

/* The huge pages replace the middle of an ordinary mapping, so the margins cost none of them. */
static bool allocate_huge_pages(struct call *call, struct allocation *allocation, size_t length,
                                size_t margin)
{
    const size_t page = proc_number("/proc/meminfo", "Hugepagesize:", 10) * 1024;
    if (!page)
        return call_unsupported(call, EOPNOTSUPP, "hugepage memory: this kernel has none");
    const size_t size = round_up(length ? length : 1, page);
    if (!map(call, allocation, size + page + 2 * margin))
        return false;
    allocation->start = aligned_start(allocation->base, margin, page);
    if (mmap(allocation->start, size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB | MAP_FIXED, -1, 0) != MAP_FAILED)
        return true;
    const int error = errno;
    unmap(allocation);
    return call_unsupported(call, error,
                            "hugepage memory: too few are free (see sysctl vm.nr_hugepages)");
}

const struct memory_backend host_memory = {.allocate = allocate_pages, .release = unmap};
const struct memory_backend hugepage_memory = {.allocate = allocate_huge_pages, .release = unmap};
