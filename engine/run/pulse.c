#include "engine/run/pulse.h"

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

struct pulse {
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
    struct pulse *pulse = argument;

    pthread_mutex_lock(&pulse->lock);
    while (pulse->running) {
        const int64_t next = clock_now() + INTERVAL;

        if (!pulse->within_line && write(pulse->fd, pulse->renewal, strlen(pulse->renewal)) < 0 &&
            errno == EPIPE)
            break;
        pthread_cond_timedwait(&pulse->stop_wanted, &pulse->lock,
                               &(struct timespec){next / NS_PER_S, next % NS_PER_S});
    }
    pthread_mutex_unlock(&pulse->lock);
    return NULL;
}

struct pulse *pulse_start(int fd, int64_t lease)
{
    struct pulse *pulse = xcalloc(1, sizeof(*pulse));
    pthread_condattr_t monotonic;

    pulse->fd = fd;
    pulse->renewal = xasprintf("{\"agent\":\"lease\",\"ms\":%" PRId64 "}\n", lease / NS_PER_MS);
    pthread_mutex_init(&pulse->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&pulse->stop_wanted, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_lock(&pulse->lock);
    pulse->running = pthread_create(&pulse->thread, NULL, beat, pulse) == 0;
    pthread_mutex_unlock(&pulse->lock);
    return pulse;
}

ssize_t pulse_write(struct pulse *pulse, const char *bytes, size_t length)
{
    pthread_mutex_lock(&pulse->lock);
    const ssize_t written = write(pulse->fd, bytes, length);

    if (written > 0)
        pulse->within_line = bytes[written - 1] != '\n';
    pthread_mutex_unlock(&pulse->lock);
    return written;
}

void pulse_stop(struct pulse *pulse)
{
    if (!pulse)
        return;
    pthread_mutex_lock(&pulse->lock);
    const bool was_running = pulse->running;

    pulse->running = false;
    pthread_cond_signal(&pulse->stop_wanted);
    pthread_mutex_unlock(&pulse->lock);
    if (was_running)
        pthread_join(pulse->thread, NULL);
    pthread_cond_destroy(&pulse->stop_wanted);
    pthread_mutex_destroy(&pulse->lock);
    free(pulse->renewal);
    free(pulse);
}
