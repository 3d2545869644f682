#include "drivers/host/programs/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool read_whole_file(const char *path, struct buffer *text)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    char chunk[16 * 1024];
    ssize_t length;

    if (fd < 0)
        return false;
    while ((length = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0)
        buffer_add(text, chunk, (size_t)length);
    const int error = errno;

    close(fd);
    errno = error;
    return length == 0;
}

bool proc_read(pid_t pid, const char *name, struct buffer *text)
{
    char path[64];

    snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
    return read_whole_file(path, text);
}

bool proc_is_alive(pid_t pid)
{
    struct buffer status = {0};
    const bool alive =
        proc_read(pid, "status", &status) && !strstr(buffer_text(&status), "\nState:\tZ");

    buffer_free(&status);
    return alive;
}

bool proc_has_open(pid_t pid, const char *target)
{
    char path[PATH_MAX];
    bool found = false;

    snprintf(path, sizeof(path), "/proc/%d/fd", pid);
    DIR *folder = opendir(path);

    if (!folder)
        return false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        const ssize_t length = readlinkat(dirfd(folder), entry->d_name, path, sizeof(path));

        found = length == (ssize_t)strlen(target) && memcmp(path, target, (size_t)length) == 0;
    }
    closedir(folder);
    return found;
}

/* A row of /proc/net/tcp: slot, local address, remote address, state, five more, inode. */
static unsigned int own_listening_port(pid_t pid, const char *row)
{
    char port[5], state[3], inode[21], target[32];

    if (sscanf(row, "%*s %*[^:]:%4s %*s %2s %*s %*s %*s %*s %*s %20s", port, state, inode) != 3 ||
        strtoul(state, NULL, 16) != TCP_LISTEN)
        return 0;
    snprintf(target, sizeof(target), "socket:[%s]", inode);
    return proc_has_open(pid, target) ? (unsigned int)strtoul(port, NULL, 16) : 0;
}

unsigned int proc_listening_port(pid_t pid)
{
    struct buffer sockets = {0};
    unsigned int port = 0;

    proc_read(pid, "net/tcp", &sockets);
    proc_read(pid, "net/tcp6", &sockets);
    for (char *rest = sockets.bytes; rest && !port;)
        port = own_listening_port(pid, strsep(&rest, "\n"));
    buffer_free(&sockets);
    return port;
}
