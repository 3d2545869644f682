/* What describes the driver where its library is not installed. */
#include "drivers/sdk/driver.h"
#include "drivers/verbs/options.h"

const struct driver the_driver = {
    .name = "verbs",
    .options = verbs_options,
    .needs = "libibverbs-dev librdmacm-dev",
};
