/* One QEMU process. It has no files but memory and sockets, so even SIGKILL leaves nothing. */
#ifndef RDMASPEC_VM_HOST_MACHINE_H
#define RDMASPEC_VM_HOST_MACHINE_H

#include "engine/vm/host/qemu.h"

struct machine;

/* `snapshot` is a file from machine_save, or -1. NULL and errno if descriptors have run out. */
struct machine *machine_start(const struct machine_plan *plan, bool kvm, int snapshot);

/* A stream that begins with these words; see request.h. If QEMU has ended, so has the stream. */
int machine_request(struct machine *machine, const char *const *words);

/* Whether QEMU has ended by the deadline. */
bool machine_ended(struct machine *machine, int64_t deadline);

/* Writes the state of a guest that has not mounted the host's files yet, and leaves it stopped. */
bool machine_save(struct machine *machine, int file);

/* Makes the kernel panic, and so print where it is. */
void machine_interrupt(struct machine *machine);

/* The last 4 MiB that the kernel and QEMU have printed. The caller frees it. */
char *machine_console(const struct machine *machine);

/* Streams that are still open have until the deadline to end. */
void machine_free(struct machine *machine, int64_t deadline);

#endif
