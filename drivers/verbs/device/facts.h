/* What specs know of a target before they run. */
#ifndef RDMASPEC_VERBS_DEVICE_FACTS_H
#define RDMASPEC_VERBS_DEVICE_FACTS_H

#include "drivers/verbs/device/features.h"

extern const struct field verbs_facts[];

/* Gives the summary for the TAP header, which the caller frees. */
char *put_facts(struct record *facts, const struct verbs_session *session,
                const struct refusals *refused);

#endif
