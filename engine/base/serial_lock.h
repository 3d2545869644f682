/* Lets a `serial` case run alone, among all threads and all runs on this host. */
#ifndef RDMASPEC_BASE_SERIAL_LOCK_H
#define RDMASPEC_BASE_SERIAL_LOCK_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Every running case holds the room's lock: shared, or if it is serial exclusively. A serial case
 * also holds the gate while it waits, so that a stream of others cannot starve it.
 */
struct serial_lock {
    int gate_fd;
    int room_fd;
    int label_fd;      /* -1 if no other run can be waiting */
    size_t run_length; /* of the label's first line; 0 until it is written */
    bool names_case;
};

/* A file of this name in the holder's memory has a line for its run, and then its case if any. */
#define SERIAL_LOCK_LABEL "rdmaspec-case"

struct lock_user {
    const char *run; /* always the same for one lock */
    const char *test_case;
};

/* The locks are files named after $RDMASPEC_LOCK, or else in /tmp. */
void serial_lock_open(struct serial_lock *lock);
/* For a guest, which no other run shares. `sibling` is another thread's, or NULL for the first. */
void serial_lock_open_private(struct serial_lock *lock, const struct serial_lock *sibling);
void serial_lock_close(struct serial_lock *lock);

enum lock_result {
    SERIAL_LOCK_TAKEN,
    SERIAL_LOCK_BUSY,
    /* The case is serial, and the files cannot be opened. */
    SERIAL_LOCK_IMPOSSIBLE,
};

/* Does not wait. After SERIAL_LOCK_BUSY, either try again or leave. */
enum lock_result serial_lock_try(struct serial_lock *lock, bool serial, struct lock_user user);
void serial_lock_leave(struct serial_lock *lock, bool serial);

/* The same text for the same running kernel, and for the same file under it. The caller frees it.
 */
char *boot_identity(void);
char *file_identity(const char *path);
char *serial_lock_identity(const struct serial_lock *lock);

#endif
