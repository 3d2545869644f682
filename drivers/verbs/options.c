#include "drivers/verbs/options.h"

const struct field verbs_options[] = {
    F_TEXT("device", "Use this verbs device, such as rxe0 or mlx5_0:2", .list = true),
    F_INTEGER("gid-index", "Use this GID", .width = 4),
    F_INTEGER("pkey-index", "Use the P_Key at this index; by default 0", .width = 2),
    F_INTEGER("service-level", "Use this service level, from 0 to 15; by default 0", .width = 1),
    F_INTEGER("traffic-class", "Send a GRH with this traffic class; by default 0", .width = 1),
    {0},
};
