#include "engine/base/interrupt.h"

#include "engine/base/alloc.h"
#include "engine/base/clock.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <unistd.h>

static atomic_int first_signal;
static int wake_fd = -1;

void interrupt_raise(int signal_number)
{
    const int saved_errno = errno;
    int none = 0;

    atomic_compare_exchange_strong(&first_signal, &none, signal_number);
    eventfd_write(wake_fd, 1);
    errno = saved_errno;
}

void interrupt_install(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    /* A second signal ends the engine at once; the supervisors still clean up after it. */
    const struct sigaction action = {.sa_handler = interrupt_raise,
                                     .sa_flags = SA_RESTART | SA_RESETHAND};
    struct sigaction before;

    wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
        const bool under_nohup = signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 &&
                                 before.sa_handler == SIG_IGN;

        if (!under_nohup)
            sigaction(signals[i], &action, NULL);
    }
}

int interrupt_signal(void)
{
    return atomic_load(&first_signal);
}

void interrupt_forget(void)
{
    atomic_store(&first_signal, 0);
}

int interrupt_fd(void)
{
    return wake_fd;
}

void interrupt_poll(struct pollfd *fds, nfds_t count, int64_t deadline)
{
    fds[count] = (struct pollfd){.fd = wake_fd, .events = POLLIN};
    fds[count + 1] = (struct pollfd){.fd = STDOUT_FILENO};
    clock_poll_eagerly(fds, count + INTERRUPT_POLL_FDS, deadline);
    if (fds[count + 1].revents)
        interrupt_raise(SIGPIPE);
}

void interrupt_pass_on(void)
{
    const int signal_number = interrupt_signal();

    if (signal_number) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
}
