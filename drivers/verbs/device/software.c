#include "drivers/verbs/device/software.h"

#include "drivers/sdk/nldev.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

SIGNATURE(ibv_get_device_index, RETURNS_VALUE, PARAMETERS(ARG_POINTER(device)),
          .result = {.form = C_SIGNED});

/* The kernel's ids are its ABI. They are spelt out because older headers lack the later ones. */
static const char *const driver_names[] = {
    "unknown", "mlx5", "mlx4",  "cxgb3",      "cxgb4", "mthca", "bnxt_re",
    "ocrdma",  "nes",  "irdma", "vmw_pvrdma", "qedr",  "hns",   "usnic",
    "rxe",     "hfi1", "qib",   "efa",        "siw",   "erdma", "mana",
};

static void keep(uint32_t value, void *place)
{
    *(uint32_t *)place = value;
}

/* A software device has no driver link in sysfs, but netlink knows every device's driver. */
const char *device_driver(struct ibv_device *device)
{
    const struct nldev_query query = {
        .command = RDMA_NLDEV_CMD_GET_CHARDEV,
        .device = LIBRARY(ibv_get_device_index, device),
        .chardev_type = "uverbs",
        .path = (const uint16_t[]){RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID, 0},
    };
    uint32_t id = 0;

    nldev_search(&query, keep, &id);
    return driver_names[id < ARRAY_SIZE(driver_names) ? id : 0];
}

/* No function gives it, but the library's file is named libibverbs.so.1.ABI.RELEASE. */
const char *library_version(void)
{
    static const char stem[] = "libibverbs.so.1.";
    static char path[PATH_MAX];
    void *library = dlopen("libibverbs.so.1", RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map;
    const char *name = NULL;

    if (!library)
        return "0";
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && realpath(map->l_name, path))
        name = strstr(path, stem);
    dlclose(library);

    const char *release = name ? strchr(name + strlen(stem), '.') : NULL;
    return release ? release + 1 : "0";
}
