/*
 * A process to profile. For each SIGUSR1 it leaks 10 blocks of 1,000 bytes and borrows one of
 * 50,000. `busy` churns the heap meanwhile; `traced` has a tracer, so that no other may attach.
 */
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <time.h>
#include <unistd.h>

static void *volatile block;

static void leak_blocks(void)
{
    for (int i = 0; i < 10; i++)
        block = malloc(1000);
}

static void borrow_block(void)
{
    block = malloc(50000);
    free(block);
}

/* Without stdio, which would allocate. */
static void say(const char *line)
{
    if (write(STDOUT_FILENO, line, strlen(line)) < 0)
        exit(1);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    const bool busy = strcmp(mode, "busy") == 0;
    const struct timespec pause = {.tv_sec = !busy, .tv_nsec = 1000};
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (strcmp(mode, "traced") == 0)
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
    say("ready\n");
    for (;;) {
        for (int i = 0; busy && i < 2000; i++)
            borrow_block();
        if (sigtimedwait(&signals, NULL, &pause) == SIGUSR1) {
            leak_blocks();
            borrow_block();
            say("done\n");
        }
    }
}
