/* A command's profiles: the shipped ones, then those among its specs, then those of --profile. */
#ifndef RDMASPEC_CLI_PROFILE_FILES_H
#define RDMASPEC_CLI_PROFILE_FILES_H

#include "engine/cli/spec_files.h"

/* Zeroed, it is empty. */
struct profile_files {
    struct spec_files shipped, named;
    struct spec **in_force; /* the sound ones, less any that a later one of its name replaces */
    size_t count;
    struct arena arena;
};

/* Gives NULL, or a complaint about a path. Each file holds its own problems. */
const char *profile_files_load(struct profile_files *profiles, const struct spec_files *specs,
                               struct words named);

/* Gives each test the profiles of its driver. */
void profile_files_offer(struct profile_files *profiles, const struct spec_files *specs);

/* Whether a run of another file would have this one's profile without being told. */
bool profile_files_is_shipped(const struct profile_files *profiles, const struct spec *spec);

void profile_files_free(struct profile_files *profiles);

#endif
