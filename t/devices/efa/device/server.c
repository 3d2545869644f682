#include "t/devices/efa/device/server.h"

#include "t/devices/efa/device/commands.h"
#include "t/devices/efa/device/schedule.h"

#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    INTERRUPTION,
    LISTENER,
    FIRST_CLIENT,
    MAX_WATCHED = 1000,
};

static struct pollfd watched[MAX_WATCHED];
static struct client *clients[MAX_WATCHED];
static nfds_t watched_count = FIRST_CLIENT;
static enum model device_model;

void server_open(const char *folder, enum model model)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (snprintf(address.sun_path, sizeof(address.sun_path), SOCKET_PATH, folder) >=
        (int)sizeof(address.sun_path))
        errx(EXIT_FAILURE, "%s is too long a path for a socket: set TMPDIR", folder);
    const int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) != 0 ||
        listen(fd, SOMAXCONN) != 0)
        err(EXIT_FAILURE, "%s", address.sun_path);
    watched[LISTENER] = (struct pollfd){.fd = fd, .events = POLLIN};
    device_model = model;
}

static void admit(void)
{
    const int fd = accept4(watched[LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
    struct ucred peer;
    socklen_t size = sizeof(peer);
    if (fd < 0)
        err(EXIT_FAILURE, "accept");
    if (watched_count == MAX_WATCHED || getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size)) {
        close(fd);
        return;
    }
    clients[watched_count] = allocate(sizeof(struct client));
    clients[watched_count]->pid = peer.pid;
    watched[watched_count++] = (struct pollfd){.fd = fd, .events = POLLIN};
}

static void dismiss(nfds_t index)
{
    client_leave(clients[index]);
    free(clients[index]);
    close(watched[index].fd);
    watched_count--;
    clients[index] = clients[watched_count];
    watched[index] = watched[watched_count];
}

static bool receive(int socket, struct command *command, int fds[COMMAND_FDS])
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(COMMAND_FDS * sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){command, sizeof(*command)},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof(control)};
    if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) != sizeof(*command))
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header)
        memcpy(fds, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
    return true;
}

/* False if the client has gone. */
static bool serve(struct client *client, int socket)
{
    struct command command;
    int fds[COMMAND_FDS] = {-1, -1};
    if (!receive(socket, &command, fds))
        return false;
    struct reply reply = command_run(client, &command, fds);
    reply.model = device_model;
    for (size_t i = 0; i < COMMAND_FDS && fds[i] >= 0; i++)
        close(fds[i]);
    return command.code == COMMAND_DOORBELL || send(socket, &reply, sizeof(reply), 0) > 0;
}

void server_run(int until)
{
    watched[INTERRUPTION] = (struct pollfd){.fd = until, .events = POLLIN};
    while (!watched[INTERRUPTION].revents) {
        const int64_t wait = schedule_run();
        const struct timespec timeout = {.tv_nsec = wait};
        if (ppoll(watched, watched_count, wait < 0 ? NULL : &timeout, NULL) < 0 && errno != EINTR)
            err(EXIT_FAILURE, "ppoll");
        for (nfds_t i = watched_count; i-- > FIRST_CLIENT;) {
            if (watched[i].revents && !serve(clients[i], watched[i].fd))
                dismiss(i);
        }
        if (watched[LISTENER].revents)
            admit();
    }
}
