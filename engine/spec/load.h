/* From a file to tests: includes, fixtures and the merging of keys. */
#ifndef RDMASPEC_SPEC_LOAD_H
#define RDMASPEC_SPEC_LOAD_H

#include "engine/spec/test.h"

/* Both always give a spec, which holds the problems. Its tests are yet to be checked. */
struct spec *spec_load(const char *path, uint64_t seed);
struct spec *spec_load_bytes(const char *path, const unsigned char *bytes, size_t length,
                             uint64_t seed);
void spec_free(struct spec *spec);

/* Complains unless the file's `rdmaspec` is a format that this release reads. */
bool check_format_version(const struct value *root, struct problems *problems);

#endif
