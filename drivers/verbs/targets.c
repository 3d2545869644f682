#include "drivers/verbs/targets.h"

#include "drivers/sdk/base.h"
#include "drivers/verbs/gid.h"
#include "drivers/verbs/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    TARGET_NAME_SIZE = IBV_SYSFS_NAME_MAX + sizeof(":255"),
    COMFORTABLE_MEMLOCK = 64 << 20,
};

struct port {
    struct ibv_context *context;
    uint8_t number;
    struct ibv_port_attr attr;
    char target[TARGET_NAME_SIZE];
};

typedef void port_visitor(const struct port *port, void *data);

static int compare_devices(const void *left, const void *right)
{
    const struct ibv_device *const *first = left;
    const struct ibv_device *const *second = right;

    return strverscmp((*first)->name, (*second)->name);
}

/* In order of name. Listing costs more than most cases, so the list is kept until `refresh`. */
static struct ibv_device **devices(bool refresh)
{
    static struct ibv_device *none;
    static struct ibv_device **list;

    if (!list || refresh) {
        int count = 0;

        if (list)
            ibv_free_device_list(list);
        list = ibv_get_device_list(&count);
        TRACE("ibv_get_device_list() = %p, %d devices", (void *)list, count);
        if (list)
            qsort(list, count, sizeof(*list), compare_devices);
    }
    return list ? list : &none;
}

static struct ibv_device *find_device(const char *name, size_t length, bool refresh)
{
    for (struct ibv_device **device = devices(refresh); *device; device++) {
        if (strlen((*device)->name) == length && memcmp((*device)->name, name, length) == 0)
            return *device;
    }
    return NULL;
}

struct ibv_device *target_device(const char *target, uint8_t *port_num)
{
    const size_t length = strcspn(target, ":");
    wide_int number = 1;

    if (target[length] && !parse_integer(target + length + 1, &number))
        return NULL;
    if (number < 1 || number > UINT8_MAX)
        return NULL;
    *port_num = number;

    struct ibv_device *device = find_device(target, length, false);
    return device ? device : find_device(target, length, true);
}

/* Gives 0, or why the device could not be opened. */
static int visit_ports(struct ibv_device *device, port_visitor *visit, void *data)
{
    struct port port = {.context = ibv_open_device(device)};
    struct ibv_device_attr attr;

    if (!port.context)
        return errno;
    const int error = ibv_query_device(port.context, &attr);
    for (unsigned int number = 1; !error && number <= attr.phys_port_cnt; number++) {
        port.number = number;
        if (ibv_query_port(port.context, port.number, &port.attr) != 0)
            port.attr.state = IBV_PORT_NOP;
        if (number == 1)
            snprintf(port.target, sizeof(port.target), "%s", device->name);
        else
            snprintf(port.target, sizeof(port.target), "%s:%u", device->name, port.number);
        visit(&port, data);
    }
    ibv_close_device(port.context);
    return error;
}

struct selection {
    struct target_list *list;
    uint8_t port_num; /* 0 for every active one */
};

/* A port that was named is listed even if it is down, so that its cases fail and say so. */
static void select_port(const struct port *port, void *data)
{
    const struct selection *selection = data;

    if (selection->port_num ? port->number == selection->port_num
                            : port->attr.state == IBV_PORT_ACTIVE)
        target_list_add(selection->list, port->target, "verbs");
}

void list_targets(struct target_list *list, const char *selector, bool each_device)
{
    struct selection selection = {.list = list};

    (void)each_device;
    if (selector) {
        struct ibv_device *device = target_device(selector, &selection.port_num);
        if (device)
            visit_ports(device, select_port, &selection);
        return;
    }
    for (struct ibv_device **device = devices(false); *device; device++) {
        const int error = visit_ports(*device, select_port, &selection);
        /* The same for a device that does not open: it must not vanish from the run. */
        if (error)
            target_list_add(list, (*device)->name, "verbs");
    }
}

static void examine_port(const struct port *port, void *data)
{
    struct ibv_gid_entry gid = {0};
    const bool has_gid = gid_choose(port->context, port->number, &gid);
    const struct netdev netdev = port_netdev(port->context->device, port->number, &gid);
    const char *interface = netdev.name[0] ? netdev.name : "INTERFACE";
    char remedy[128];

    (void)data;
    if (port->attr.state == IBV_PORT_INIT) {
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
    struct ibv_device **device = devices(true);

    doctor_found("libibverbs %s", library_version());
    if (!*device)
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
