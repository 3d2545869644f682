#include "engine/run/remote/heartbeat.h"

#include "engine/base/alloc.h"
#include "engine/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    INTERVAL_MS = 1000
};

/* Who has a line under way in the pipe. */
enum writer {
    NOBODY,
    ENGINE,
    BEATER,
};

struct heartbeat {
    int fd;
    int lifeline;       /* the beater ends when this closes, as it does if the engine is killed */
    pid_t pid;          /* the beater's, or -1 */
    atomic_int *writer; /* shared with the beater */
};

static bool take_pipe(atomic_int *writer, enum writer who)
{
    int current = NOBODY;

    return atomic_compare_exchange_strong(writer, &current, (int)who) || current == (int)who;
}

static void close_from(int first)
{
#ifdef CLOSE_RANGE_CLOEXEC
    if (close_range((unsigned int)first, ~0U, 0) == 0)
        return;
#endif
    for (long fd = first, limit = sysconf(_SC_OPEN_MAX); fd < limit; fd++)
        close((int)fd);
}

/* A renewal is shorter than PIPE_BUF, so it is written whole or not at all. */
__attribute__((noreturn)) static void beat(const struct heartbeat *heartbeat, int lifeline,
                                           const char *renewal)
{
    setpgid(0, 0);
    prctl(PR_SET_NAME, "rdmaspec-lease");
    dup2(lifeline, STDIN_FILENO);
    dup2(heartbeat->fd, STDOUT_FILENO);
    close_from(STDERR_FILENO);
    do {
        if (!take_pipe(heartbeat->writer, BEATER))
            continue;
        const bool broken = write(STDOUT_FILENO, renewal, strlen(renewal)) < 0 && errno == EPIPE;

        atomic_store(heartbeat->writer, NOBODY);
        if (broken)
            break;
    } while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, INTERVAL_MS) <= 0);
    _exit(0);
}

struct heartbeat *heartbeat_start(int fd, int64_t lease)
{
    atomic_int *writer =
        mmap(NULL, sizeof(*writer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int lifeline[2];

    if (writer == MAP_FAILED)
        return NULL;
    if (pipe2(lifeline, O_CLOEXEC) < 0) {
        munmap(writer, sizeof(*writer));
        return NULL;
    }
    struct heartbeat *heartbeat = xcalloc(1, sizeof(*heartbeat));
    char *renewal = xasprintf("{\"agent\":\"lease\",\"ms\":%" PRId64 "}\n", lease / NS_PER_MS);

    *heartbeat = (struct heartbeat){fd, lifeline[1], .writer = writer};
    heartbeat->pid = fork();
    if (heartbeat->pid == 0)
        beat(heartbeat, lifeline[0], renewal);
    close(lifeline[0]);
    free(renewal);
    return heartbeat;
}

ssize_t heartbeat_write(struct heartbeat *heartbeat, const char *bytes, size_t length)
{
    const bool was_within_line = atomic_load(heartbeat->writer) == ENGINE;

    /* This cannot be split, so it need not wait for a beater that has been preempted. */
    if (!was_within_line && length <= PIPE_BUF)
        return write(heartbeat->fd, bytes, length);
    if (!take_pipe(heartbeat->writer, ENGINE)) {
        errno = EAGAIN;
        return -1;
    }
    const ssize_t written = write(heartbeat->fd, bytes, length);

    if (written > 0 ? bytes[written - 1] == '\n' : !was_within_line)
        atomic_store(heartbeat->writer, NOBODY);
    return written;
}

void heartbeat_stop(struct heartbeat *heartbeat)
{
    if (!heartbeat)
        return;
    if (heartbeat->pid > 0) {
        kill(heartbeat->pid, SIGKILL);
        waitpid(heartbeat->pid, NULL, 0);
    }
    close(heartbeat->lifeline);
    munmap(heartbeat->writer, sizeof(*heartbeat->writer));
    free(heartbeat);
}
