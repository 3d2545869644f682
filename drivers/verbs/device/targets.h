/* Which devices and ports this machine has. */
#ifndef RDMASPEC_VERBS_DEVICE_TARGETS_H
#define RDMASPEC_VERBS_DEVICE_TARGETS_H

#include "drivers/sdk/driver.h"
#include "drivers/verbs/common/verbs.h"

enum {
    TARGET_NAME_SIZE = IBV_SYSFS_NAME_MAX + sizeof(":255")
};

struct port {
    struct ibv_context *context;
    uint8_t number;
    int error; /* of its query, which leaves `attr` unset */
    struct ibv_port_attr attr;
    char target[TARGET_NAME_SIZE];
};

typedef void port_visitor(const struct port *port, void *data);

/* In order of name. Listing costs more than most cases, so the list is kept until `refresh`. */
struct ibv_device **sorted_devices(bool refresh);
/* Why that list is empty, or 0 if there is simply no device. */
int device_list_error(void);

/* Gives 0, or why the device could not be opened. */
int visit_ports(struct ibv_device *device, port_visitor *visit, void *data);

/* The device and port of a target such as `mlx5_0:2`, or NULL. It stays valid for the case. */
struct ibv_device *target_device(const char *target, uint8_t *port_num);

void list_targets(struct target_list *list, const char *selector, bool each_device);

DECLARE_SIGNATURE(ibv_get_device_list);
DECLARE_SIGNATURE(ibv_free_device_list);
DECLARE_SIGNATURE(ibv_open_device);
DECLARE_SIGNATURE(ibv_close_device);

#endif
