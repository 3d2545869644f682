/* The driver for specs that need no RDMA library. All that it offers is in every worker. */
#include "drivers/agent/driver.h"

const struct driver the_driver = {
    .name = "host",
};
