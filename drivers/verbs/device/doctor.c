#include "drivers/verbs/device/doctor.h"

#include "drivers/sdk/driver.h"
#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/device/gid.h"
#include "drivers/verbs/device/netdev.h"
#include "drivers/verbs/device/software.h"
#include "drivers/verbs/device/targets.h"

#include <stdio.h>
#include <sys/resource.h>

enum {
    COMFORTABLE_MEMLOCK = 64 << 20
};

static void examine_port(const struct port *port, void *data)
{
    struct ibv_gid_entry gid = {0};
    const bool has_gid = gid_choose(port->context, port->number, &gid);
    const struct netdev netdev = port_netdev(port->context->device, port->number, &gid);
    const char *interface = netdev.name[0] ? netdev.name : "INTERFACE";
    char remedy[128];

    (void)data;
    if (port->error) {
        doctor_problem("sudo dmesg", "%s cannot be queried: %s", port->target,
                       strerror(port->error));
    } else if (port->attr.state == IBV_PORT_INIT) {
        doctor_problem("sudo apt-get install opensm",
                       "%s has a link, but no subnet manager has made it active", port->target);
    } else if (port->attr.state != IBV_PORT_ACTIVE) {
        snprintf(remedy, sizeof(remedy), "sudo ip link set %s up", interface);
        doctor_problem(remedy, "%s is down", port->target);
    } else if (!has_gid) {
        snprintf(remedy, sizeof(remedy), "sudo ip address add ADDRESS/PREFIX dev %s", interface);
        doctor_problem(remedy, "%s has no usable GID", port->target);
    } else {
        doctor_found("%s: active, driver %s, GID %u (%s, %s)", port->target,
                     device_driver(port->context->device), gid.gid_index, gid_text(&gid.gid).text,
                     constant_name(&gid_types, gid.gid_type));
    }
}

static void examine_memlock(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        doctor_found("memlock: unlimited");
    else if (limit.rlim_cur >= COMFORTABLE_MEMLOCK)
        doctor_found("memlock: %llu KiB", (unsigned long long)limit.rlim_cur >> 10);
    else
        doctor_problem("sudo prlimit --memlock=unlimited --pid $$",
                       "memlock is %llu KiB, so cases that register more will skip",
                       (unsigned long long)limit.rlim_cur >> 10);
}

void examine_machine(void)
{
    struct ibv_device **device = sorted_devices(true);

    doctor_found("libibverbs %s", library_version());
    if (device_list_error())
        doctor_problem("IBV_SHOW_WARNINGS=1 ibv_devices", "the devices cannot be listed: %s",
                       strerror(device_list_error()));
    else if (!*device)
        doctor_problem(
            "rdmaspec run --vm PATH, or sudo rdma link add rxe0 type rxe netdev INTERFACE",
            "no verbs device");
    for (; *device; device++) {
        const int error = visit_ports(*device, examine_port, NULL);
        if (error)
            doctor_problem("sudo chmod a+rw /dev/infiniband/uverbs*", "%s does not open: %s",
                           (*device)->name, strerror(error));
    }
    examine_memlock();
}
