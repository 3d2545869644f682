#include "drivers/fabric/options.h"

const struct field fabric_options[] = {
    F_TEXT("provider", "Use this libfabric provider[/fabric][@domain]", .list = true),
    {0},
};
