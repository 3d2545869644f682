#include "t/devices/xrc/registry.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ENTRIES = 1024,
    FIRST_NUMBER = 0x800000,
};

static struct {
    uint32_t numbers;
    struct entry entries[ENTRIES];
} * registry;

static int file;

/* It ends with the guest. */
static void attach(void)
{
    file = shm_open("/rdmaspec-xrc", O_RDWR | O_CREAT, 0600);
    if (file < 0 || ftruncate(file, sizeof(*registry)) != 0)
        err(EXIT_FAILURE, "XRC stand-in: its registry");
    registry = mmap(NULL, sizeof(*registry), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (registry == MAP_FAILED)
        err(EXIT_FAILURE, "XRC stand-in: mapping its registry");
}

void registry_lock(void)
{
    if (!registry)
        attach();
    while (flock(file, LOCK_EX) != 0 && errno == EINTR)
        continue;
}

void registry_unlock(void)
{
    flock(file, LOCK_UN);
}

static bool is_live(const struct entry *entry)
{
    return entry->kind != ENTRY_FREE && kill(entry->owner, 0) == 0;
}

struct entry *registry_add(enum entry_kind kind)
{
    for (struct entry *entry = registry->entries; entry < registry->entries + ENTRIES; entry++) {
        if (is_live(entry))
            continue;
        memset(entry, 0, sizeof(*entry));
        entry->kind = kind;
        entry->owner = getpid();
        entry->number = FIRST_NUMBER + registry->numbers++ % FIRST_NUMBER;
        return entry;
    }
    errno = ENOMEM;
    return NULL;
}

struct entry *registry_next(enum entry_kind kind, struct entry *previous)
{
    struct entry *entry = previous ? previous + 1 : registry->entries;

    for (; entry < registry->entries + ENTRIES; entry++) {
        if (entry->kind == kind && is_live(entry))
            return entry;
    }
    return NULL;
}

struct entry *registry_find(enum entry_kind kind, uint32_t number)
{
    struct entry *entry = NULL;

    while ((entry = registry_next(kind, entry)) && entry->number != number)
        continue;
    return entry;
}

void registry_remove(struct entry *entry)
{
    registry_lock();
    entry->kind = ENTRY_FREE;
    registry_unlock();
}
