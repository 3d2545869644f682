/* Running programs, and folders for their files. */
#ifndef RDMASPEC_HOST_PROGRAMS_MODULES_H
#define RDMASPEC_HOST_PROGRAMS_MODULES_H

#include "drivers/sdk/table.h"

extern const struct module tmpdir_module;
extern const struct module exec_module;
extern const struct module process_module;

#endif
