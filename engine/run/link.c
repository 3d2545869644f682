#include "engine/run/link.h"

#include "engine/base/clock.h"
#include "engine/run/interrupt.h"
#include "engine/run/pulse.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CLEANUP_PATIENCE (60 * NS_PER_S)
#define QUIET_SPELL NS_PER_S
#define SIGNAL_PATIENCE (2 * NS_PER_S)

enum {
    NOISE_BYTES = 4096,
    FDS_PER_LINK = 3,
};

static void start_using(struct link *link, int to_fd, int from_fd, int error_fd)
{
    *link = (struct link){.open = true, .to_fd = to_fd, .from_fd = from_fd, .error_fd = error_fd};
    fcntl(to_fd, F_SETFL, O_NONBLOCK);
    fcntl(from_fd, F_SETFL, O_NONBLOCK);
}

/*
 * In a process group of its own, it misses the terminal's Ctrl-C. A launcher also gets a session,
 * so that it cannot ask for a password there. A local agent must not: Linux schedules each session
 * as a group, and peers in different groups gain little from yielding to each other.
 */
static int spawn_apart(pid_t *pid, const char *const *argv, const int child_fds[3],
                       bool is_launcher)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t defaults;

    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF |
                                 (is_launcher ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP));
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    for (int fd = 0; fd < 3; fd++)
        posix_spawn_file_actions_adddup2(&actions, child_fds[fd], fd);
    const int error = posix_spawn(pid, argv[0], &actions, &attributes, (char **)argv, environ);

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

char *link_spawn(struct link *link, const char *const *argv, bool is_launcher)
{
    int in[2] = {-1, -1}, out[2] = {-1, -1}, err[2] = {-1, -1};
    pid_t pid = 0;
    const int error =
        pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC)
            ? errno
            : spawn_apart(&pid, argv, (const int[]){in[0], out[1], err[1]}, is_launcher);

    close(in[0]);
    close(out[1]);
    close(err[1]);
    start_using(link, in[1], out[0], err[0]);
    link->pid = error ? 0 : pid;
    link->ended = error != 0;
    return error ? xasprintf("cannot start %s: %s", argv[0], strerror(error)) : NULL;
}

void link_adopt(struct link *link, int socket)
{
    start_using(link, fcntl(socket, F_DUPFD_CLOEXEC, 0), socket, -1);
}

static void flush(struct link *link)
{
    const struct buffer *outbox = &link->outbox;
    const ssize_t written = link->pulse ? pulse_write(link->pulse, outbox->bytes, outbox->length)
                                        : write(link->to_fd, outbox->bytes, outbox->length);

    if (written >= 0)
        buffer_drop_front(&link->outbox, (size_t)written);
    else if (errno != EAGAIN && errno != EINTR)
        buffer_truncate(&link->outbox, 0);
}

void link_send(struct link *link, json_object *message)
{
    if (link->open) {
        buffer_json_line(&link->outbox, message);
        flush(link);
    }
    json_object_put(message);
}

void link_send_text(struct link *link, const char *text)
{
    buffer_puts(&link->outbox, text);
    flush(link);
}

void link_expect_cuts(struct link *link, int64_t silence_limit)
{
    link->silence_limit = silence_limit;
    /* The far end waits longer, so that a stall that the engine forgives does not end it. */
    link->pulse = pulse_start(link->to_fd, silence_limit + silence_limit / 2);
}

static void give_up(struct link *link, const char *fault)
{
    link->fault = fault;
    link->ended = true;
}

int64_t link_probe(struct link *link, int64_t deadline)
{
    if (!link->pulse)
        return deadline;
    const int64_t now = clock_now();

    if (!link->pinged_at) {
        if (now < link->heard_at + QUIET_SPELL)
            return MIN(deadline, link->heard_at + QUIET_SPELL);
        link_send_text(link, "{\"agent\":\"ping\"}\n");
        link->pinged_at = now;
    }
    if (now >= link->pinged_at + link->silence_limit &&
        poll(&(struct pollfd){.fd = link->from_fd, .events = POLLIN}, 1, 0) == 0)
        give_up(link, "has gone silent, so its link is cut or its host is down");
    return MIN(deadline, link->pinged_at + link->silence_limit);
}

static bool is_password_prompt(const char *text)
{
    const char *line = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    const char *colon = strrchr(line, ':');

    return (strcasestr(line, "password") || strcasestr(line, "passphrase")) && colon &&
           colon[1 + strspn(colon + 1, " ")] == '\0';
}

bool link_wants_password(const struct link *link)
{
    return is_password_prompt(buffer_text(&link->noise)) ||
           is_password_prompt(lines_unfinished(&link->reader));
}

static void add_noise(struct link *link, const char *bytes, size_t length)
{
    buffer_add(&link->noise, bytes, length);
    if (link->noise.length > NOISE_BYTES)
        buffer_drop_front(&link->noise, link->noise.length - NOISE_BYTES);
}

/* Taken for replies, such messages could answer for a step that never ran. */
static const char *find_fault(struct link *link, const json_object *message)
{
    if (json_text_at(message, "agent"))
        return "echoes its input; it must not use a terminal";
    if (!json_text_at(message, "rdmaspec"))
        return NULL;
    return link->greetings++ ? "started more than one agent; it must run one task" : NULL;
}

json_object *link_take(struct link *link)
{
    for (const char *line; !link->fault && (line = lines_next(&link->reader));) {
        json_object *message = parse_json_line(line);
        const char *fault = find_fault(link, message);

        if (fault) {
            json_object_put(message);
            give_up(link, fault);
        } else if (message) {
            return message;
        } else if (*line) {
            add_noise(link, line, strlen(line));
            add_noise(link, "\n", 1);
        }
    }
    return NULL;
}

static void watch(const struct link *link, struct pollfd fds[FDS_PER_LINK])
{
    fds[0] = (struct pollfd){.fd = link->ended ? -1 : link->from_fd, .events = POLLIN};
    fds[1] = (struct pollfd){.fd = link->outbox.length ? link->to_fd : -1, .events = POLLOUT};
    fds[2] = (struct pollfd){.fd = link->error_fd, .events = POLLIN};
}

static void serve(struct link *link, const struct pollfd fds[FDS_PER_LINK])
{
    char chunk[NOISE_BYTES];

    if (fds[0].revents) {
        link->ended |= !lines_fill(&link->reader, link->from_fd);
        link->heard_at = clock_now();
        link->pinged_at = 0;
    }
    if (fds[1].revents)
        flush(link);
    if (!fds[2].revents)
        return;
    const ssize_t length = read(link->error_fd, chunk, sizeof(chunk));

    if (length > 0) {
        add_noise(link, chunk, (size_t)length);
    } else {
        close(link->error_fd);
        link->error_fd = -1;
    }
}

void links_wait(struct link *const *links, size_t count, int64_t deadline)
{
    struct pollfd *fds = xcalloc(count * FDS_PER_LINK + INTERRUPT_POLL_FDS, sizeof(*fds));

    for (size_t i = 0; i < count; i++)
        watch(links[i], &fds[i * FDS_PER_LINK]);
    interrupt_poll(fds, count * FDS_PER_LINK, deadline);
    for (size_t i = 0; i < count; i++)
        serve(links[i], &fds[i * FDS_PER_LINK]);
    free(fds);
}

json_object *link_receive(struct link *link, int64_t deadline)
{
    json_object *message;

    while (!(message = link_take(link)) && link->open && !link->ended && !interrupt_signal() &&
           clock_now() < deadline)
        links_wait(&link, 1, deadline);
    return message;
}

void link_hang_up(struct link *link)
{
    if (!link->open || link->to_fd < 0)
        return;
    pulse_stop(link->pulse);
    link->pulse = NULL;
    shutdown(link->to_fd, SHUT_WR);
    close(link->to_fd);
    link->to_fd = -1;
    buffer_truncate(&link->outbox, 0);
}

/* Reads on meanwhile, so that it never waits for the engine. */
static bool await_exit(struct link *link, int64_t patience, int *status)
{
    const int64_t deadline = clock_now() + patience;
    struct pollfd fds[FDS_PER_LINK];
    bool exited = false, has_more = true;

    while ((!exited || has_more) && clock_now() < deadline) {
        exited = exited || (link->pid ? waitpid(link->pid, status, WNOHANG) != 0 : link->ended);
        watch(link, fds);
        has_more = poll(fds, FDS_PER_LINK, exited ? 0 : link->ended ? 1 : 50) > 0;
        serve(link, fds);
        for (json_object *message; (message = link_take(link));)
            json_object_put(message);
    }
    return exited;
}

static int end_process(struct link *link, int64_t patience)
{
    int status = 0;

    link_hang_up(link);
    if (await_exit(link, patience, &status) || !link->pid)
        return status;
    kill(-link->pid, SIGTERM);
    if (!await_exit(link, SIGNAL_PATIENCE, &status)) {
        kill(-link->pid, SIGKILL);
        await_exit(link, SIGNAL_PATIENCE, &status);
    }
    return status;
}

static void release(struct link *link)
{
    if (link->open) {
        close(link->from_fd);
        close(link->error_fd);
    }
    lines_free(&link->reader);
    buffer_free(&link->outbox);
    buffer_free(&link->noise);
    *link = (struct link){0};
}

void link_close_by(struct link *link, int64_t deadline)
{
    if (link->open)
        end_process(link, deadline - clock_now());
    release(link);
}

void link_close(struct link *link)
{
    link_close_by(link,
                  clock_now() + (link->silence_limit ? link->silence_limit : CLEANUP_PATIENCE));
}

char *link_abandon(struct link *link)
{
    const bool had_ended = link->ended && !link->fault;
    const int status = link->open ? end_process(link, had_ended ? SIGNAL_PATIENCE : 0) : 0;
    const char *unfinished = lines_unfinished(&link->reader);
    struct buffer account = {0};

    if (!had_ended)
        buffer_puts(&account, link->fault ? link->fault : "does not answer");
    else if (WIFSIGNALED(status))
        buffer_printf(&account, "was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    else
        buffer_printf(&account, "exited with status %d", WEXITSTATUS(status));
    add_noise(link, unfinished, strlen(unfinished));
    while (link->noise.length && isspace((unsigned char)link->noise.bytes[link->noise.length - 1]))
        buffer_truncate(&link->noise, link->noise.length - 1);
    if (link->noise.length)
        buffer_printf(&account, ": %s", link->noise.bytes);
    release(link);
    return buffer_take(&account);
}
