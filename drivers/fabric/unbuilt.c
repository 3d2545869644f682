/* What describes the driver where its library is not installed. */
#include "drivers/fabric/options.h"
#include "drivers/sdk/driver.h"

const struct driver the_driver = {
    .name = "fabric",
    .options = fabric_options,
    .needs = "libfabric-dev",
};
