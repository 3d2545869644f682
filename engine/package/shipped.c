#include "engine/package/shipped.h"

#include "engine/base/program.h"

char *shipped_specs_path(void)
{
    char *installed = libexec_path("../../share/rdmaspec/specs");

    return installed ? installed : libexec_path("../specs");
}
