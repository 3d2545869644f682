#include "engine/vm/host/machine.h"

#include "engine/base/clock.h"
#include "engine/base/lines.h"
#include "engine/base/process.h"
#include "engine/vm/channel/mux.h"
#include "engine/vm/host/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CONSOLE_TAIL = 4 * 1024 * 1024,
    MONITOR_PATIENCE_S = 60,
};

/* The two ends of a socket pair. */
enum {
    NEAR,
    FAR
};

struct machine {
    const struct machine_plan *plan;
    bool kvm;
    int snapshot;
    int console;
    /* The far ends are QEMU's. */
    int channel[2];
    int monitor[2];
    /* The far end is the thread's, which closes it once QEMU has ended. */
    int arrivals[2];
    struct line_reader replies;
    pthread_t thread;
};

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static pid_t start_qemu(const struct machine *machine)
{
    const int files[QEMU_FILE_COUNT] = {
        [QEMU_KERNEL] = machine->plan->image.kernel,
        [QEMU_INITRAMFS] = machine->plan->image.initramfs,
        [QEMU_CHANNEL] = machine->channel[FAR],
        [QEMU_MONITOR] = machine->monitor[FAR],
        [QEMU_CONSOLE] = machine->console,
        [QEMU_SNAPSHOT] = machine->snapshot,
    };
    struct arena arena = {0};
    const pid_t pid = process_start(&(struct process){
        .argv = (const char *const *)qemu_command(&arena, machine->plan, machine->kvm, files),
        .env = WITHOUT_PRELOAD,
        .fds = {0, machine->console, machine->console},
        .kept = files,
        .kept_count = QEMU_FILE_COUNT,
        .orphan_signal = SIGKILL,
        .distance = PROCESS_OWN_GROUP,
    });

    arena_free(&arena);
    return pid;
}

/* QEMU is this thread's child, because it dies with the thread that started it. */
static void *tend(void *argument)
{
    struct machine *machine = argument;
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    const pid_t qemu = start_qemu(machine);

    close_fd(&machine->channel[FAR]);
    close_fd(&machine->monitor[FAR]);
    if (qemu > 0) {
        mux_run(machine->channel[NEAR], machine->arrivals[FAR], NULL);
        kill(qemu, SIGKILL);
        waitpid(qemu, NULL, 0);
    }
    close_fd(&machine->arrivals[FAR]);
    return NULL;
}

static void release(struct machine *machine)
{
    for (int end = NEAR; end <= FAR; end++) {
        close_fd(&machine->channel[end]);
        close_fd(&machine->monitor[end]);
        close_fd(&machine->arrivals[end]);
    }
    close_fd(&machine->console);
    lines_free(&machine->replies);
    free(machine);
}

static bool make_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

struct machine *machine_start(const struct machine_plan *plan, bool kvm, int snapshot)
{
    struct machine *machine = xcalloc(1, sizeof(*machine));

    *machine = (struct machine){.plan = plan,
                                .kvm = kvm,
                                .snapshot = snapshot,
                                .console = memfd_create("console", MFD_CLOEXEC),
                                .channel = {-1, -1},
                                .monitor = {-1, -1},
                                .arrivals = {-1, -1}};
    if (fcntl(machine->console, F_SETFL, O_APPEND) == 0 && make_pair(machine->channel) &&
        make_pair(machine->monitor) && make_pair(machine->arrivals) &&
        pthread_create(&machine->thread, NULL, tend, machine) == 0)
        return machine;
    release(machine);
    return NULL;
}

int machine_request(struct machine *machine, const char *const *words)
{
    struct buffer request = {0};
    uint32_t length = 0;
    int stream[2];

    if (!make_pair(stream))
        return -1;
    send_descriptor(machine->arrivals[NEAR], "+", stream[FAR]);
    close(stream[FAR]);
    for (size_t i = 0; words[i]; i++)
        length += strlen(words[i]) + 1;
    buffer_add(&request, (const char *)&length, sizeof(length));
    for (size_t i = 0; words[i]; i++)
        buffer_add(&request, words[i], strlen(words[i]) + 1);
    send(stream[NEAR], request.bytes, request.length, MSG_NOSIGNAL);
    buffer_free(&request);
    return stream[NEAR];
}

static bool readable_by(int fd, int64_t deadline)
{
    struct pollfd ready = {.fd = fd, .events = POLLIN};

    return clock_poll(&ready, 1, deadline) > 0;
}

bool machine_ended(struct machine *machine, int64_t deadline)
{
    return readable_by(machine->arrivals[NEAR], deadline);
}

static void tell_monitor(struct machine *machine, const char *commands)
{
    send(machine->monitor[NEAR], commands, strlen(commands), MSG_NOSIGNAL);
}

/* Reads QMP's replies and events until the migration has ended, one way or the other. */
static bool await_migration(struct machine *machine)
{
    const int64_t deadline = clock_now() + MONITOR_PATIENCE_S * NS_PER_S;
    const int monitor = machine->monitor[NEAR];

    while (readable_by(monitor, deadline) && lines_fill(&machine->replies, monitor)) {
        for (const char *line; (line = lines_next(&machine->replies));) {
            if (strstr(line, "\"completed\""))
                return true;
            if (strstr(line, "\"failed\"") || strstr(line, "\"error\""))
                return false;
        }
    }
    return false;
}

bool machine_save(struct machine *machine, int file)
{
    tell_monitor(machine, "{'execute':'qmp_capabilities'}"
                          "{'execute':'migrate-set-capabilities','arguments':"
                          "{'capabilities':[{'capability':'events','state':true}]}}"
                          "{'execute':'migrate-set-parameters','arguments':"
                          "{'max-bandwidth':100000000000}}");
    send_descriptor(machine->monitor[NEAR], "{'execute':'getfd','arguments':{'fdname':'state'}}",
                    file);
    tell_monitor(machine, "{'execute':'migrate','arguments':{'uri':'fd:state'}}");
    return await_migration(machine);
}

void machine_interrupt(struct machine *machine)
{
    tell_monitor(machine, "{'execute':'qmp_capabilities'}{'execute':'inject-nmi'}");
}

char *machine_console(const struct machine *machine)
{
    const off_t size = lseek(machine->console, 0, SEEK_END);
    const off_t start = size > CONSOLE_TAIL ? size - CONSOLE_TAIL : 0;
    char *tail = xcalloc(CONSOLE_TAIL, 1);
    ssize_t length = pread(machine->console, tail, CONSOLE_TAIL, start);
    struct buffer text = {0};

    while (length > 0 && strchr("\r\n", tail[length - 1]))
        length--;
    for (ssize_t i = 0; i < length; i++)
        if (tail[i] != '\r' && tail[i] != '\0')
            buffer_putc(&text, tail[i]);
    free(tail);
    return buffer_take(&text);
}

void machine_free(struct machine *machine, int64_t deadline)
{
    if (!machine)
        return;
    shutdown(machine->arrivals[NEAR], SHUT_WR);
    machine_ended(machine, deadline);
    shutdown(machine->channel[NEAR], SHUT_RDWR);
    pthread_join(machine->thread, NULL);
    release(machine);
}
