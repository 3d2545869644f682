/* What a guest boots. The files are held open, so a change to the cache cannot harm a run. */
#ifndef RDMASPEC_VM_HOST_IMAGE_H
#define RDMASPEC_VM_HOST_IMAGE_H

#include "engine/vm/host/settings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct image {
    /* This kernel's folder in the cache. */
    char *folder;
    int kernel;
    int initramfs;
    /* Tells one build of the guest's first process, with its libraries, from another. */
    uint64_t init_digest;
};

/* Fetches or repacks the kernel, if the cache lacks it. Close the image even if this fails. */
bool image_open(struct image *image, const struct guest_settings *settings, char **problem);
void image_close(struct image *image);

/* Folds bytes into a digest, which starts as 0. It only has to tell cache entries apart. */
uint64_t digest_add(uint64_t digest, const void *bytes, size_t length);

#endif
