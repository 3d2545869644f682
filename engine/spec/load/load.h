/* From a file to tests: includes, fixtures and the merging of keys. */
#ifndef RDMASPEC_SPEC_LOAD_LOAD_H
#define RDMASPEC_SPEC_LOAD_LOAD_H

#include "engine/spec/load/test.h"

/* Included files that have been read, for specs to share. Zeroed, it is empty. */
struct include_cache {
    struct arena arena;
    struct value *roots;        /* a map from paths, or NULL */
    const char *const *folders; /* where else to look for a file; ends with NULL, or is NULL */
};

/* Both always give a spec, which holds the problems. Its tests are yet to be checked. The cache
 * must outlive it. */
struct spec *spec_load(const char *path, uint64_t seed, struct include_cache *cache);
struct spec *spec_load_bytes(const char *path, const unsigned char *bytes, size_t length,
                             uint64_t seed, struct include_cache *cache);
void spec_free(struct spec *spec);

/* Complains unless the file's `rdmaspec` is a format that this release reads. */
bool check_format_version(const struct value *root, struct problems *problems);

#endif
