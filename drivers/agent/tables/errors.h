/* The constants of `errno`: success, libc's, and the driver's `extra_errors`. */
#ifndef RDMASPEC_AGENT_TABLES_ERRORS_H
#define RDMASPEC_AGENT_TABLES_ERRORS_H

#include "drivers/sdk/table.h"

/* For a driver's own F_ENUM rows that hold an errno. */
extern struct constant_set error_codes;

/* Runs once, before anything reads `error_codes`. */
void errors_init(void);

/* EINVAL, or the number. Valid until the next call. */
const char *error_c_name(int error);
const char *error_text(int error);

#endif
