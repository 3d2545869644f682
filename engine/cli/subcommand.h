/* What the small subcommands share. Each function gives the exit status. */
#ifndef RDMASPEC_CLI_SUBCOMMAND_H
#define RDMASPEC_CLI_SUBCOMMAND_H

#include "engine/base/alloc.h"

#include <stdbool.h>

enum {
    SUBCOMMAND_TROUBLE = 2
};

/* Says what is wrong with the call, and where the help is. */
int subcommand_misused(const char *command, const char *format, ...) PRINTF_LIKE(2);

/*
 * For an option that is not the command's own, from getopt_long with short options that start
 * with ":h". Shows the help, or complains.
 */
int subcommand_other_option(int option, char **argv, const char *help);

/* For a command whose only option is --help. False if it should end now, with `*status`. */
bool subcommand_takes_no_options(int argc, char **argv, const char *help, int *status);

/* Gives `status` unless standard output could not be written. */
int subcommand_finish(int status);

#endif
