/* Reading completions, and matching them with what was posted. */
#ifndef RDMASPEC_FABRIC_TRANSFER_COMPLETION_H
#define RDMASPEC_FABRIC_TRANSFER_COMPLETION_H

#include "drivers/sdk/table.h"

extern const struct module completion_module;

#endif
