/* Reading completions, through either interface. */
#ifndef RDMASPEC_T_EFA_LIBRARY_POLL_H
#define RDMASPEC_T_EFA_LIBRARY_POLL_H

#include "t/devices/efa/library/objects.h"

int cq_poll(struct ibv_cq *cq, int num_entries, struct ibv_wc *wc);
/* Gives it only the readers that the flags ask for, as libefa does. */
void cq_set_readers(struct cq *cq, uint64_t wc_flags, uint64_t efa_wc_flags);

#endif
