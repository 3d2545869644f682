/* The running kernel's version. */
#ifndef RDMASPEC_BASE_KERNEL_VERSION_H
#define RDMASPEC_BASE_KERNEL_VERSION_H

struct kernel_version {
    char text[160];
};

/*
 * Its release, as `uname -r` gives it. Where that hides the stable release, which decides what is
 * fixed, that comes first: "6.1.176 (6.1.0-50-amd64)".
 */
struct kernel_version kernel_version(void);

#endif
