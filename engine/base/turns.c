#include "engine/base/turns.h"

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

void turns_open(struct turns *turns)
{
    *turns = (struct turns){open_lock("gate"), open_lock("room")};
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

void turns_open_private(struct turns *turns, const struct turns *sibling)
{
    *turns = (struct turns){open_private(sibling ? &sibling->gate_fd : NULL),
                            open_private(sibling ? &sibling->room_fd : NULL)};
}

void turns_close(struct turns *turns)
{
    close(turns->gate_fd);
    close(turns->room_fd);
}

enum turn turns_try(const struct turns *turns, bool serial)
{
    const int kind = (serial ? LOCK_EX : LOCK_SH) | LOCK_NB;
    const bool taken = flock(turns->gate_fd, kind) == 0 && flock(turns->room_fd, kind) == 0;
    const bool busy = !taken && errno == EWOULDBLOCK;

    if (!serial)
        flock(turns->gate_fd, LOCK_UN);
    return busy ? TURN_BUSY : taken || !serial ? TURN_TAKEN : TURN_IMPOSSIBLE;
}

void turns_leave(const struct turns *turns, bool serial)
{
    flock(turns->room_fd, LOCK_UN);
    if (serial)
        flock(turns->gate_fd, LOCK_UN);
}

char *file_identity(const char *path)
{
    const int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    char machine[256] = "";
    struct stat file = {0};

    if (fd < 0 || read(fd, machine, sizeof(machine) - 1) <= 0)
        gethostname(machine, sizeof(machine) - 1);
    if (fd >= 0)
        close(fd);
    stat(path, &file);
    return xasprintf("%.*s:%jx:%jx", (int)strcspn(machine, "\n"), machine, (uintmax_t)file.st_dev,
                     (uintmax_t)file.st_ino);
}

char *turns_identity(const struct turns *turns)
{
    char *path = xasprintf("/proc/self/fd/%d", turns->room_fd);
    char *identity = file_identity(path);

    free(path);
    return identity;
}
