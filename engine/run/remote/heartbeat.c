#include "engine/run/remote/heartbeat.h"

#include "engine/base/alloc.h"
#include "engine/base/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INTERVAL NS_PER_S

struct heartbeat {
    int fd;
    char *renewal;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stop_wanted;
    bool running;
    bool within_line;
};

/* A renewal is shorter than PIPE_BUF, so it is written whole or not at all. */
static void *beat(void *argument)
{
    struct heartbeat *heartbeat = argument;

    pthread_mutex_lock(&heartbeat->lock);
    while (heartbeat->running) {
        const int64_t next = clock_now() + INTERVAL;

        if (!heartbeat->within_line &&
            write(heartbeat->fd, heartbeat->renewal, strlen(heartbeat->renewal)) < 0 &&
            errno == EPIPE)
            break;
        pthread_cond_timedwait(&heartbeat->stop_wanted, &heartbeat->lock,
                               &(struct timespec){next / NS_PER_S, next % NS_PER_S});
    }
    pthread_mutex_unlock(&heartbeat->lock);
    return NULL;
}

struct heartbeat *heartbeat_start(int fd, int64_t lease)
{
    struct heartbeat *heartbeat = xcalloc(1, sizeof(*heartbeat));
    pthread_condattr_t monotonic;

    heartbeat->fd = fd;
    heartbeat->renewal = xasprintf("{\"agent\":\"lease\",\"ms\":%" PRId64 "}\n", lease / NS_PER_MS);
    pthread_mutex_init(&heartbeat->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&heartbeat->stop_wanted, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_lock(&heartbeat->lock);
    heartbeat->running = pthread_create(&heartbeat->thread, NULL, beat, heartbeat) == 0;
    pthread_mutex_unlock(&heartbeat->lock);
    return heartbeat;
}

ssize_t heartbeat_write(struct heartbeat *heartbeat, const char *bytes, size_t length)
{
    pthread_mutex_lock(&heartbeat->lock);
    const ssize_t written = write(heartbeat->fd, bytes, length);

    if (written > 0)
        heartbeat->within_line = bytes[written - 1] != '\n';
    pthread_mutex_unlock(&heartbeat->lock);
    return written;
}

void heartbeat_stop(struct heartbeat *heartbeat)
{
    if (!heartbeat)
        return;
    pthread_mutex_lock(&heartbeat->lock);
    const bool was_running = heartbeat->running;

    heartbeat->running = false;
    pthread_cond_signal(&heartbeat->stop_wanted);
    pthread_mutex_unlock(&heartbeat->lock);
    if (was_running)
        pthread_join(heartbeat->thread, NULL);
    pthread_cond_destroy(&heartbeat->stop_wanted);
    pthread_mutex_destroy(&heartbeat->lock);
    free(heartbeat->renewal);
    free(heartbeat);
}
