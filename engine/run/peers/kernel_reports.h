/* What the kernels of a case's hosts report: it fails the case, or is shown in the TAP. */
#ifndef RDMASPEC_RUN_PEERS_KERNEL_REPORTS_H
#define RDMASPEC_RUN_PEERS_KERNEL_REPORTS_H

#include "engine/run/peers/peers.h"

/* From now on, what the peer's kernel reports may be this case's. */
void kernel_reports_watch(struct peers *peers, size_t peer);
void kernel_reports_take(struct peers *peers, size_t peer, const json_object *event);
/* At the end of the case: shows those that have failed no case and that none has shown. */
void kernel_reports_show(struct peers *peers);

#endif
