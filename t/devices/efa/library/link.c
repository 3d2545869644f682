#include "t/devices/efa/library/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int link_host(void)
{
    const char *host = getenv(HOST_VARIABLE);
    if (!getenv(FOLDER_VARIABLE))
        return -1;
    if (!host)
        return 0;
    return host[0] >= '0' && host[0] < '0' + HOSTS && !host[1] ? host[0] - '0' : -1;
}

char *link_sysfs(void)
{
    const int host = link_host();
    char *path;
    return host >= 0 && asprintf(&path, HOST_PATH, getenv(FOLDER_VARIABLE), host) > 0 ? path : NULL;
}

int link_open(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof(address.sun_path), SOCKET_PATH, getenv(FOLDER_VARIABLE));
    const int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    if (connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0)
        return fd;
    close(fd);
    return -1;
}

static struct reply ask(struct ibv_context *context, struct command *command, const int *fds,
                        size_t fd_count)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(COMMAND_FDS * sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){command, sizeof(*command)},
                             .msg_iovlen = 1};
    if (fd_count) {
        message.msg_control = control;
        message.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));
        struct cmsghdr *header = CMSG_FIRSTHDR(&message);
        *header = (struct cmsghdr){CMSG_LEN(fd_count * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(header), fds, fd_count * sizeof(int));
    }
    struct reply reply;
    pthread_mutex_lock(&context->mutex);
    if (TEMP_FAILURE_RETRY(sendmsg(context->cmd_fd, &message, MSG_NOSIGNAL)) < 0 ||
        TEMP_FAILURE_RETRY(recv(context->cmd_fd, &reply, sizeof(reply), 0)) != sizeof(reply))
        reply = (struct reply){.error = EIO};
    pthread_mutex_unlock(&context->mutex);
    return reply;
}

struct reply link_ask(struct ibv_context *context, struct command command)
{
    return ask(context, &command, NULL, 0);
}

struct reply link_ask_with_memory(struct ibv_context *context, struct command command, size_t size,
                                  int other_fd, void **memory)
{
    const int fds[COMMAND_FDS] = {memfd_create("efa-queue", MFD_CLOEXEC), other_fd};
    if (fds[0] < 0)
        return (struct reply){.error = errno};
    *memory = ftruncate(fds[0], (off_t)size) == 0
                  ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fds[0], 0)
                  : MAP_FAILED;
    const struct reply reply = *memory == MAP_FAILED
                                   ? (struct reply){.error = ENOMEM}
                                   : ask(context, &command, fds, other_fd < 0 ? 1 : 2);
    close(fds[0]);
    if (reply.error && *memory != MAP_FAILED)
        munmap(*memory, size);
    return reply;
}

int link_destroy(struct ibv_context *context, uint32_t handle)
{
    return link_ask(context, (struct command){COMMAND_DESTROY, handle, {0}}).error;
}

void link_ring_doorbell(const struct ibv_qp *qp)
{
    const struct command command = {COMMAND_DOORBELL, qp->handle, {0}};
    TEMP_FAILURE_RETRY(send(qp->context->cmd_fd, &command, sizeof(command), MSG_NOSIGNAL));
}

union ibv_gid gid_of_device(uint32_t device)
{
    return (union ibv_gid){.raw = {0xfe, 0x80, [8] = 0x0e, 0xfa, [15] = device + 1}};
}

bool is_zero_beyond(const void *attr, size_t known, size_t length)
{
    while (known < length && ((const char *)attr)[known] == 0)
        known++;
    return known >= length;
}
