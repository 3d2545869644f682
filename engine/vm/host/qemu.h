/* QEMU's command line. */
#ifndef RDMASPEC_VM_HOST_QEMU_H
#define RDMASPEC_VM_HOST_QEMU_H

#include "engine/base/arena.h"
#include "engine/vm/host/image.h"
#include "engine/vm/host/settings.h"

/* What stays the same from one boot to the next. */
struct machine_plan {
    char *qemu;
    char *working_folder;
    struct image image;
    struct guest_settings settings;
};

/* The descriptors that QEMU inherits. */
enum qemu_file {
    QEMU_KERNEL,
    QEMU_INITRAMFS,
    QEMU_CHANNEL,
    QEMU_MONITOR,
    QEMU_CONSOLE,
    /* -1 for a boot from the start. */
    QEMU_SNAPSHOT,
    QEMU_FILE_COUNT
};

char **qemu_command(struct arena *arena, const struct machine_plan *plan, bool kvm,
                    const int files[QEMU_FILE_COUNT]);

/* Changes when QEMU, or the emulated machine that it would make, does. */
uint64_t qemu_digest(const struct machine_plan *plan);

#endif
