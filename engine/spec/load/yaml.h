/* YAML to values: scalars, lists and maps, with aliases and `<<` resolved. */
#ifndef RDMASPEC_SPEC_LOAD_YAML_H
#define RDMASPEC_SPEC_LOAD_YAML_H

#include "engine/spec/load/value.h"

/* Both give NULL after a complaint. `file` must last as long as the arena. */
const struct value *yaml_read(const char *file, const unsigned char *bytes, size_t length,
                              struct arena *arena, struct problems *problems);
/* If the file cannot be read, the complaint is at `wanted_at`. */
const struct value *yaml_read_file(const char *file, struct place wanted_at, struct arena *arena,
                                   struct problems *problems);

#endif
