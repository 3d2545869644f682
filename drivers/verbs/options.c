#include "drivers/verbs/options.h"

const struct field verbs_options[] = {
    F_TEXT("device", "Use this verbs device, such as rxe0 or mlx5_0:2", .list = true),
    F_INTEGER("gid-index", "Use this GID", .width = 4),
    {0},
};
