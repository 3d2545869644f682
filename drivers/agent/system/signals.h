/* Signals by name. */
#ifndef RDMASPEC_AGENT_SIGNALS_H
#define RDMASPEC_AGENT_SIGNALS_H

#include "drivers/sdk/table.h"

extern const struct constant_set signal_names;

/* Such as SIGSEGV. Valid until the next call. */
const char *signal_name(int number);

#endif
