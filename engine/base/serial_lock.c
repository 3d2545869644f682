#include "engine/base/serial_lock.h"

#include "engine/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* In /tmp, O_CREAT is refused on another user's file, so it comes second. */
static int open_lock(const char *suffix)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    const char *base = getenv("RDMASPEC_LOCK");
    char *path = xasprintf("%s.%s", base && *base ? base : "/tmp/.rdmaspec-lock", suffix);
    int fd = open(path, flags);

    if (fd < 0 && (fd = open(path, flags | O_CREAT | O_EXCL, 0444)) >= 0)
        fchmod(fd, 0444);
    if (fd < 0)
        fd = open(path, flags);
    free(path);
    return fd;
}

void serial_lock_open(struct serial_lock *lock)
{
    *lock = (struct serial_lock){open_lock("gate"), open_lock("room")};
}

/* A lock belongs to an open file, so a duplicate of the descriptor would not do. */
static int open_private(const int *sibling_fd)
{
    if (!sibling_fd)
        return memfd_create("rdmaspec-lock", MFD_CLOEXEC);
    char *path = xasprintf("/proc/self/fd/%d", *sibling_fd);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    free(path);
    return fd;
}

void serial_lock_open_private(struct serial_lock *lock, const struct serial_lock *sibling)
{
    *lock = (struct serial_lock){open_private(sibling ? &sibling->gate_fd : NULL),
                                 open_private(sibling ? &sibling->room_fd : NULL)};
}

void serial_lock_close(struct serial_lock *lock)
{
    close(lock->gate_fd);
    close(lock->room_fd);
}

enum lock_result serial_lock_try(const struct serial_lock *lock, bool serial)
{
    const int kind = (serial ? LOCK_EX : LOCK_SH) | LOCK_NB;
    const bool taken = flock(lock->gate_fd, kind) == 0 && flock(lock->room_fd, kind) == 0;
    const bool busy = !taken && errno == EWOULDBLOCK;

    if (!serial)
        flock(lock->gate_fd, LOCK_UN);
    return busy ? SERIAL_LOCK_BUSY : taken || !serial ? SERIAL_LOCK_TAKEN : SERIAL_LOCK_IMPOSSIBLE;
}

void serial_lock_leave(const struct serial_lock *lock, bool serial)
{
    flock(lock->room_fd, LOCK_UN);
    if (serial)
        flock(lock->gate_fd, LOCK_UN);
}

char *boot_identity(void)
{
    const int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    char machine[256] = "";

    if (fd < 0 || read(fd, machine, sizeof(machine) - 1) <= 0)
        gethostname(machine, sizeof(machine) - 1);
    if (fd >= 0)
        close(fd);
    return xasprintf("%.*s", (int)strcspn(machine, "\n"), machine);
}

char *file_identity(const char *path)
{
    char *boot = boot_identity();
    struct stat file = {0};

    stat(path, &file);
    char *identity = xasprintf("%s:%jx:%jx", boot, (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);

    free(boot);
    return identity;
}

char *serial_lock_identity(const struct serial_lock *lock)
{
    char *path = xasprintf("/proc/self/fd/%d", lock->room_fd);
    char *identity = file_identity(path);

    free(path);
    return identity;
}
