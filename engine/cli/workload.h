/* The specs that a command works on, checked, and changed as its options say. */
#ifndef RDMASPEC_CLI_WORKLOAD_H
#define RDMASPEC_CLI_WORKLOAD_H

#include "engine/cli/options.h"
#include "engine/cli/spec_files.h"

struct workload {
    const struct options *options;
    struct spec_files files;
    struct spec_files suite; /* loaded only if an option names what `files` lack */
    struct arena arena;
    bool any_broken;
};

/* Prints every problem. False if the call is wrong; a broken spec only sets `any_broken`. */
bool workload_load(struct workload *workload, const struct options *options);

/* Whether a --case that matched nothing here belongs to another file of the --suite. */
bool workload_suite_has_case(struct workload *workload, const char *name);

void workload_free(struct workload *workload);

#endif
