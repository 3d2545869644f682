/* The fastest way to a running guest: KVM where it works, else a snapshot, else emulated boot. */
#ifndef RDMASPEC_VM_HOST_BOOT_H
#define RDMASPEC_VM_HOST_BOOT_H

#include "engine/vm/host/machine.h"

/* Gives a guest that has mounted the host's files and been set up, or NULL and the reason. */
struct machine *boot(const struct machine_plan *plan, int cancel_fd, char **problem);

/* Whether the guest carries out a request of one word by the deadline. */
bool guest_obeys(struct machine *machine, const char *request, int64_t deadline);

/* The stream of a request that starts a program, in the working folder and our environment. */
int guest_start(struct machine *machine, const char *request, const struct machine_plan *plan,
                const char *const *argv);

#endif
