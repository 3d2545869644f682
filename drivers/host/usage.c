/* What a peer's worker holds, for leak checks. A figure that cannot be read is left out. */
#include "drivers/agent/call.h"
#include "drivers/host/host.h"
#include "drivers/host/proc.h"
#include "drivers/host/rdma_objects.h"

#include <dirent.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A sanitizer's allocator takes the place of libc's. */
extern size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

/*
 * glibc counts the freed blocks in a thread's cache as in use, which would drown a small leak in
 * noise. A cache that is full always holds the same.
 */
static void fill_malloc_cache(void)
{
    enum {
        LARGEST_CACHED = 1032,
        MORE_THAN_IT_HOLDS = 32
    };
    void *volatile blocks[MORE_THAN_IT_HOLDS];

    for (size_t size = LARGEST_CACHED; size > sizeof(size_t); size -= 2 * sizeof(size_t)) {
        for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
            blocks[i] = malloc(size);
        for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
            free(blocks[i]);
    }
}

static uint64_t heap_in_use(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    fill_malloc_cache();
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();

    return heap.uordblks + heap.hblkhd;
#else
    const struct mallinfo heap = mallinfo();

    return (uint64_t)(unsigned int)heap.uordblks + (unsigned int)heap.hblkhd;
#endif
}

static void put_descriptors(struct record *result)
{
    DIR *folder = opendir("/proc/self/fd");
    uint64_t count = 0;

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    /* One is the folder's own. */
    record_put_u64(result, "descriptors", count - 1);
}

static void put_mappings(struct record *result)
{
    struct buffer maps = {0};
    uint64_t count = 0;

    if (proc_read(getpid(), "maps", &maps)) {
        for (size_t i = 0; i < maps.length; i++)
            count += maps.bytes[i] == '\n';
        record_put_u64(result, "mappings", count);
    }
    buffer_free(&maps);
}

static void put_status(struct record *result)
{
    static const struct {
        const char *name, *label;
        uint64_t unit;
    } rows[] = {
        {"threads", "\nThreads:", 1},         {"mapped_bytes", "\nVmSize:", 1024},
        {"resident_bytes", "\nVmRSS:", 1024}, {"pinned_bytes", "\nVmPin:", 1024},
        {"locked_bytes", "\nVmLck:", 1024},
    };
    struct buffer status = {0};

    proc_read(getpid(), "status", &status);
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const char *row = strstr(buffer_text(&status), rows[i].label);

        if (row)
            record_put_u64(result, rows[i].name,
                           rows[i].unit * strtoull(row + strlen(rows[i].label), NULL, 10));
    }
    buffer_free(&status);
}

static bool measure_usage(struct call *call)
{
    struct record *result = call_result(call);
    uint64_t rdma_objects;

    record_put_u64(result, "heap_bytes", heap_in_use());
    put_status(result);
    put_descriptors(result);
    put_mappings(result);
    if (count_rdma_objects(getpid(), &rdma_objects))
        record_put_u64(result, "rdma_objects", rdma_objects);
    return true;
}

static const struct field usage_results[] = {
    F_INTEGER("heap_bytes", "Heap in use, plus a constant for malloc's cache."),
    F_INTEGER("descriptors", "Open file descriptors."),
    F_INTEGER("threads", "Threads."),
    F_INTEGER("mappings", "Memory mappings. The kernel joins neighbours that are alike."),
    F_INTEGER("mapped_bytes", "The size of all mappings."),
    F_INTEGER("resident_bytes", "Memory that is in RAM."),
    F_INTEGER("pinned_bytes", "Memory that the kernel has pinned, as for regions."),
    F_INTEGER("locked_bytes", "Memory that is locked with mlock."),
    F_INTEGER("rdma_objects", "Its contexts, PDs, regions, CQs, QPs, SRQs and connection ids, "
                              "as the kernel counts them."),
    {0},
};

static const struct operation operations[] = {
    {"usage", "Measures what the peer's process holds, for leak checks.", NULL, usage_results,
     measure_usage},
    {0},
};

const struct module usage_module = {.operations = operations};
