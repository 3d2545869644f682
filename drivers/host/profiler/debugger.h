/* Calling functions inside another process, through gdb. */
#ifndef RDMASPEC_HOST_PROFILER_DEBUGGER_H
#define RDMASPEC_HOST_PROFILER_DEBUGGER_H

#include "drivers/sdk/call.h"

#include <sys/types.h>

/* It reads only the symbols that a command asks for, which keeps it quick. */
#define DEBUGGER_ARGV                                                                              \
    "gdb", "-q", "-nx", "--readnever", "-iex", "set auto-solib-add off", "-iex",                   \
        debugger_register_command()

/* Tells gdb which registers to keep across a call. */
const char *debugger_register_command(void);

/* Keeps tools from fetching debug information over the network. */
extern const char *const debugger_env[];

/* Stops the process, runs the lines of `commands`, and lets it go. Unsupported without ptrace. */
bool debugger_run(struct call *call, pid_t pid, const char *commands);

/* A string literal for a command, valid for the step. */
const char *debugger_string(struct call *call, const char *text);

#endif
