/* The command line of `run`, `list` and `check`, after the words of RDMASPEC_OPTS. */
#ifndef RDMASPEC_CLI_OPTIONS_H
#define RDMASPEC_CLI_OPTIONS_H

#include "engine/run/testbed/testbed.h"

struct options {
    struct arena arena;
    const char *command;
    struct option_row *rows; /* the drivers' options, and then rdmaspec's own */
    size_t row_count;
    struct words paths;
    struct selection selection;
    struct run_options run;
    struct words pinned_axes; /* --set */
    struct words pinned_values;
    struct words known_files;
    struct words suite;
    struct words profiles;
    struct words include_folders;
    struct words rerun; /* the options that a rerun needs */
    uint64_t seed;
    uint64_t required; /* passes; or 0 */
    bool no_known;
    bool bisect;
    bool fatal_warnings;
    bool percent_encoded;
    bool timing;
    bool summary;
    bool brief;
};

/* False if the command should end now, with `*status`. Free the options either way. */
bool options_read(struct options *options, int argc, char **argv, const char *purpose, int *status);
/* A rerun names one file, which may lack an axis, a peer or a test that the options name. */
void options_widen_rerun(struct options *options, bool has_profiles);
/* Whether the command line or RDMASPEC_OPTS has --bisect, even if they cannot be read. */
bool options_mention_bisect(int argc, char **argv);
void options_free(struct options *options);

#endif
