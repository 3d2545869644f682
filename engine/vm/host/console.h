/* What a reader needs of the guest's console. */
#ifndef RDMASPEC_VM_HOST_CONSOLE_H
#define RDMASPEC_VM_HOST_CONSOLE_H

#include <stdbool.h>

bool console_shows_panic(const char *console);

/*
 * The guest's fate, then the first line of the report that ended its kernel and that report's
 * stack; with no such report, the last lines. The caller frees it.
 */
char *console_account(const char *fate, const char *console);

#endif
