/* The probes that need a working queue pair: opcodes, flags and states. */
#ifndef RDMASPEC_VERBS_PROBE_REQUESTS_H
#define RDMASPEC_VERBS_PROBE_REQUESTS_H

#include "drivers/verbs/device/features.h"
#include "drivers/verbs/probe/trial.h"

/* On the best transport that `refused` has so far. */
void probe_requests(const struct trial *trial, struct refusals *refused);

#endif
