/* Lets a `serial` case run alone, among all threads and all runs on this host. */
#ifndef RDMASPEC_BASE_TURNS_H
#define RDMASPEC_BASE_TURNS_H

#include <stdbool.h>

/*
 * Every running case holds the room's lock: shared, or if it is serial exclusively. A serial case
 * also holds the gate while it waits, so that a stream of others cannot starve it.
 */
struct turns {
    int gate_fd;
    int room_fd;
};

/* The locks are files named after $RDMASPEC_LOCK, or else in /tmp. */
void turns_open(struct turns *turns);
/* For a guest, which no other run shares. `sibling` is another thread's, or NULL for the first. */
void turns_open_private(struct turns *turns, const struct turns *sibling);
void turns_close(struct turns *turns);

enum turn {
    TURN_TAKEN,
    TURN_BUSY,
    /* The case is serial, and the files cannot be opened. */
    TURN_IMPOSSIBLE,
};

/* Does not wait. After TURN_BUSY, either try again or leave. */
enum turn turns_try(const struct turns *turns, bool serial);
void turns_leave(const struct turns *turns, bool serial);

/* The same text for the same file of the same machine, wherever it is asked. The caller frees it.
 */
char *file_identity(const char *path);
char *turns_identity(const struct turns *turns);

#endif
