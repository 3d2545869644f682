/* The driver for specs that need no RDMA library. All that it offers is in every worker. */
#include "drivers/sdk/driver.h"

const struct driver the_driver = {
    .name = "host",
};
