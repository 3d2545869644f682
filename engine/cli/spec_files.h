/* The specs under some paths. */
#ifndef RDMASPEC_CLI_SPEC_FILES_H
#define RDMASPEC_CLI_SPEC_FILES_H

#include "engine/plan/selection.h"
#include "engine/spec/load/load.h"

/* Zeroed, it is empty. */
struct spec_files {
    struct arena arena;
    struct spec **specs;
    size_t count;
    struct seen_file *seen;
    struct include_cache includes;
};

/*
 * Loads each file once, folders' in the order of their names. The tests are yet to be checked.
 * Gives NULL, or a complaint about a path.
 */
const char *spec_files_load(struct spec_files *files, struct words paths, uint64_t seed);
bool spec_files_has(const struct spec_files *files, const char *path);
void spec_files_free(struct spec_files *files);

#endif
