#include "engine/run/turns.h"

#include "engine/base/alloc.h"
#include "engine/base/clock.h"
#include "engine/run/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define RETRY_INTERVAL (2 * NS_PER_MS)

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

/* A blocking flock could not be interrupted from another thread. */
static bool lock(int fd, int kind)
{
    struct pollfd fds[INTERRUPT_POLL_FDS];

    while (flock(fd, kind | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || interrupt_signal())
            return false;
        interrupt_poll(fds, 0, clock_now() + RETRY_INTERVAL);
    }
    return true;
}

bool turns_enter(const struct turns *turns, bool serial)
{
    const int kind = serial ? LOCK_EX : LOCK_SH;
    const bool entered = lock(turns->gate_fd, kind) && lock(turns->room_fd, kind);

    if (!serial || !entered)
        flock(turns->gate_fd, LOCK_UN);
    return entered || (!serial && !interrupt_signal());
}

void turns_leave(const struct turns *turns, bool serial)
{
    flock(turns->room_fd, LOCK_UN);
    if (serial)
        flock(turns->gate_fd, LOCK_UN);
}
