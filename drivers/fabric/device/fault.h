/* Tells a provider that has failed from one that has nothing to offer. */
#ifndef RDMASPEC_FABRIC_DEVICE_FAULT_H
#define RDMASPEC_FABRIC_DEVICE_FAULT_H

#include <stdint.h>

/*
 * Asks the provider for anything at all, at that interface version. Gives the error that it fails
 * with and what it warned of, which the caller frees; NULL if it answers, or just has no device.
 */
char *provider_fault(const char *provider, uint32_t version);

#endif
