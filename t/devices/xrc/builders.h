/* ibv_wr_*() on a sending half, held to the table of setters in ibv_wr_post(3). */
#ifndef RDMASPEC_DEVICES_XRC_BUILDERS_H
#define RDMASPEC_DEVICES_XRC_BUILDERS_H

#include "t/devices/xrc/xrc.h"

/* A batch goes to ibv_post_send. The builders that were not asked for are NULL. */
void builders_install(struct ibv_qp *qp, uint64_t send_ops_flags);

#endif
