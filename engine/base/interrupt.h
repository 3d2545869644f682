/* Ending a run early: on SIGINT, SIGTERM or SIGHUP, or when the reader of the TAP has gone. */
#ifndef RDMASPEC_BASE_INTERRUPT_H
#define RDMASPEC_BASE_INTERRUPT_H

#include <poll.h>
#include <stdint.h>

enum {
    INTERRUPT_POLL_FDS = 2
};

void interrupt_install(void);

/* The signal, with SIGPIPE for a reader that has gone; 0 if there has been none. */
int interrupt_signal(void);
void interrupt_raise(int signal_number);
/* So that the process ends with a status instead. */
void interrupt_forget(void);

/* Readable from the interrupt on. */
int interrupt_fd(void);

/* poll(2) that an interrupt ends too. `fds` has room for INTERRUPT_POLL_FDS more. */
void interrupt_poll(struct pollfd *fds, nfds_t count, int64_t deadline);

/* If there was a signal, dies of it, as a shell expects. */
void interrupt_pass_on(void);

#endif
