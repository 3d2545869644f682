/* What a peer's worker holds, for leak checks. A figure that cannot be read is left out. */
#include "drivers/host/programs/proc.h"
#include "drivers/host/usage/modules.h"
#include "drivers/host/usage/rdma_objects.h"
#include "drivers/sdk/call.h"
#include "drivers/sdk/object.h"

#include <dirent.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum figure {
    HEAP,
    DESCRIPTORS,
    THREADS,
    MAPPINGS,
    MAPPED,
    RESIDENT,
    PINNED,
    LOCKED,
    RDMA_OBJECTS,
    FIGURE_COUNT
};

enum {
    UNKNOWN = -1
};

struct usage {
    int64_t figures[FIGURE_COUNT];
};

#define FIGURE(name, help) F_INTEGER(name, help, .is_signed = true)

static const struct field figure_fields[FIGURE_COUNT + 1] = {
    [HEAP] = FIGURE("heap_bytes", "Heap in use, plus a constant for malloc's cache."),
    [DESCRIPTORS] = FIGURE("descriptors", "Open file descriptors."),
    [THREADS] = FIGURE("threads", "Threads."),
    [MAPPINGS] = FIGURE("mappings", "Memory mappings. The kernel joins neighbours that are alike."),
    [MAPPED] = FIGURE("mapped_bytes", "The size of all mappings but the main heap."),
    [RESIDENT] = FIGURE("resident_bytes", "Memory that is in RAM."),
    [PINNED] = FIGURE("pinned_bytes", "Memory that the kernel has pinned, as for regions."),
    [LOCKED] = FIGURE("locked_bytes", "Memory that is locked with mlock."),
    [RDMA_OBJECTS] = FIGURE("rdma_objects", "Its contexts, PDs, regions, CQs, QPs, SRQs and "
                                            "connection ids, as the kernel counts them."),
};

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

static int64_t count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    int64_t count = 0;

    if (!folder)
        return UNKNOWN;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    /* One is the folder's own. */
    return count - 1;
}

/* malloc's main area is left out: it grows and shrinks in steps that say nothing about leaks. */
static void read_mappings(struct usage *usage)
{
    struct buffer maps = {0};
    const bool known = proc_read(getpid(), "maps", &maps);
    int64_t count = 0, bytes = 0;

    for (char *rest = maps.bytes, *row; (row = strsep(&rest, "\n"));) {
        char *dash;
        const uint64_t start = strtoull(row, &dash, 16);

        if (*dash != '-' || strstr(row, " [heap]"))
            continue;
        count++;
        bytes += (int64_t)(strtoull(dash + 1, NULL, 16) - start);
    }
    buffer_free(&maps);
    usage->figures[MAPPINGS] = known ? count : UNKNOWN;
    usage->figures[MAPPED] = known ? bytes : UNKNOWN;
}

static void read_status(struct usage *usage)
{
    static const struct {
        enum figure figure;
        const char *label;
        int64_t unit;
    } rows[] = {
        {THREADS, "\nThreads:", 1},
        {RESIDENT, "\nVmRSS:", 1024},
        {PINNED, "\nVmPin:", 1024},
        {LOCKED, "\nVmLck:", 1024},
    };
    struct buffer status = {0};

    proc_read(getpid(), "status", &status);
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const char *row = strstr(buffer_text(&status), rows[i].label);

        usage->figures[rows[i].figure] =
            row ? rows[i].unit * strtoll(row + strlen(rows[i].label), NULL, 10) : UNKNOWN;
    }
    buffer_free(&status);
}

static struct usage measure(void)
{
    struct usage usage = {.figures[HEAP] = (int64_t)heap_in_use()};
    uint64_t objects;

    read_status(&usage);
    read_mappings(&usage);
    usage.figures[DESCRIPTORS] = count_descriptors();
    usage.figures[RDMA_OBJECTS] =
        count_rdma_objects(getpid(), &objects) ? (int64_t)objects : UNKNOWN;
    return usage;
}

static bool report_since(struct call *call, const struct usage *before)
{
    const struct usage now = measure();

    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        if (now.figures[i] != UNKNOWN && before->figures[i] != UNKNOWN)
            record_put_u64(call_result(call), figure_fields[i].name,
                           (uint64_t)(now.figures[i] - before->figures[i]));
    }
    return true;
}

static bool report_usage(struct call *call)
{
    return report_since(call, &(struct usage){0});
}

/* An object, so that it ends with its case. */
static const struct object_type mark_type = {.name = "usage mark", .size = sizeof(struct usage)};

static bool mark_usage(struct call *call)
{
    struct object *mark = object_next(&mark_type, NULL);

    (void)call;
    if (!mark)
        mark = object_add_unnamed(&mark_type, mark_type.name);
    *(struct usage *)mark->data = measure();
    return true;
}

static bool report_growth(struct call *call)
{
    const struct object *mark = object_next(&mark_type, NULL);

    return mark ? report_since(call, mark->data)
                : call_misuse(call, "no usage_mark has run on this peer");
}

static const struct operation operations[] = {
    {"usage", "Measures what the peer's process holds.", NULL, figure_fields, report_usage},
    {"usage_mark", "Remembers what the peer's process holds, as after a warm-up.", NULL, NULL,
     mark_usage},
    {"usage_growth", "Gives how much more the peer's process holds than at its usage_mark.", NULL,
     figure_fields, report_growth},
    {0},
};

const struct module usage_module = {.operations = operations};
