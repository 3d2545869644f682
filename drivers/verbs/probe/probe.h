/*
 * Asks the library for what no capability announces. Only a refusal counts: a probe never looks at
 * a result, and any other error leaves the feature in place, so that its tests fail and say why.
 */
#ifndef RDMASPEC_VERBS_PROBE_PROBE_H
#define RDMASPEC_VERBS_PROBE_PROBE_H

#include "drivers/verbs/device/features.h"

/* Leaves nothing behind, and never fails the call. */
struct refusals probe_device(const struct verbs_session *session);

#endif
