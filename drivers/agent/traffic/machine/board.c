/* It is a file with no name, reached through /proc, so that a crash leaves nothing behind. */
#include "drivers/agent/traffic/machine/board.h"

#include "engine/base/lines.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define BOARD_SIZE (BOARD_LINES * sizeof(struct board_count))

static struct board_count *map(int fd)
{
    void *page = mmap(NULL, BOARD_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return page == MAP_FAILED ? NULL : page;
}

void board_offer(struct board *board, json_object *note, const char *key)
{
    board->fd = memfd_create("rdmaspec-traffic", MFD_CLOEXEC);
    board->offered = board->fd >= 0;
    if (board->offered && ftruncate(board->fd, BOARD_SIZE) == 0)
        board->counts = map(board->fd);
    if (!board->counts)
        return;
    char *path = xasprintf("/proc/%d/fd/%d", getpid(), board->fd);
    json_set_text(note, key, path);
    free(path);
}

void board_accept(struct board *board, const json_object *note, const char *key)
{
    const char *path = json_text_at(note, key);
    const int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    board->counts = map(fd);
    close(fd);
}

void board_close(struct board *board)
{
    if (board->counts)
        munmap(board->counts, BOARD_SIZE);
    if (board->offered)
        close(board->fd);
    *board = (struct board){0};
}
