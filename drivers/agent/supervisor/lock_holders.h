/* Who keeps a case waiting for this host's `serial` lock. */
#ifndef RDMASPEC_SUPERVISOR_LOCK_HOLDERS_H
#define RDMASPEC_SUPERVISOR_LOCK_HOLDERS_H

#include "engine/base/serial_lock.h"

/* In words, which the caller frees. Empty if they are all cases of `run`, the one that asks. */
char *lock_holders_describe(const struct serial_lock *lock, const char *run);

#endif
