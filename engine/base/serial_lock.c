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
    *lock = (struct serial_lock){open_lock("gate"), open_lock("room"),
                                 .label_fd = memfd_create(SERIAL_LOCK_LABEL, MFD_CLOEXEC)};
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
                                 open_private(sibling ? &sibling->room_fd : NULL), .label_fd = -1};
}

void serial_lock_close(struct serial_lock *lock)
{
    close(lock->gate_fd);
    close(lock->room_fd);
    close(lock->label_fd);
}

/* False if there is no label, which costs only a less helpful message. */
static bool set_label(const struct serial_lock *lock, size_t offset, const char *text)
{
    return ftruncate(lock->label_fd, (off_t)offset) == 0 &&
           (!*text || pwrite(lock->label_fd, text, strlen(text), (off_t)offset) > 0);
}

enum lock_result serial_lock_try(struct serial_lock *lock, bool serial, struct lock_user user)
{
    const int kind = (serial ? LOCK_EX : LOCK_SH) | LOCK_NB;

    if (!lock->run_length) {
        lock->run_length = strlen(user.run) + 1;
        set_label(lock, 0, user.run);
        set_label(lock, lock->run_length - 1, "\n");
    }
    const bool past_gate = flock(lock->gate_fd, kind) == 0;
    const bool taken = past_gate && flock(lock->room_fd, kind) == 0;
    const bool busy = !taken && errno == EWOULDBLOCK;

    if (!serial)
        flock(lock->gate_fd, LOCK_UN);
    if ((serial ? past_gate : taken) && !lock->names_case)
        lock->names_case = set_label(lock, lock->run_length, user.test_case);
    return busy ? SERIAL_LOCK_BUSY : taken || !serial ? SERIAL_LOCK_TAKEN : SERIAL_LOCK_IMPOSSIBLE;
}

void serial_lock_leave(struct serial_lock *lock, bool serial)
{
    flock(lock->room_fd, LOCK_UN);
    if (serial)
        flock(lock->gate_fd, LOCK_UN);
    if (lock->names_case)
        set_label(lock, lock->run_length, "");
    lock->names_case = false;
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
