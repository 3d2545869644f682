#include "drivers/verbs/device/targets.h"

#include "drivers/sdk/base.h"
#include "drivers/verbs/device/attributes.h"

#include <stdio.h>
#include <stdlib.h>

SIGNATURE(ibv_get_device_list, RETURNS_POINTER,
          PARAMETERS(ARG(num_devices, C_SIGNED, TO(int), .direction = C_OUT)),
          .result = {NEW_HANDLE("list")});
SIGNATURE(ibv_free_device_list, RETURNS_NOTHING, PARAMETERS(ARG_FREED(list)),
          .quiet = QUIET_ALWAYS);
SIGNATURE(ibv_open_device, RETURNS_POINTER, PARAMETERS(ARG_POINTER(device)),
          .result = {NEW_RESOURCE("context")});
SIGNATURE(ibv_close_device, RETURNS_ERRNO, PARAMETERS(ARG_FREED(context)));

static int compare_devices(const void *left, const void *right)
{
    const struct ibv_device *const *first = left;
    const struct ibv_device *const *second = right;

    return strverscmp((*first)->name, (*second)->name);
}

static int listing_error;

struct ibv_device **sorted_devices(bool refresh)
{
    static struct ibv_device *none;
    static struct ibv_device **list;

    if (!list || refresh) {
        int count = 0;

        if (list)
            LIBRARY_VOID(ibv_free_device_list, list);
        list = LIBRARY(ibv_get_device_list, &count);
        /* ENOSYS is a kernel without RDMA. */
        listing_error = list || errno == ENOSYS ? 0 : errno;
        if (list)
            qsort(list, count, sizeof(*list), compare_devices);
    }
    return list ? list : &none;
}

int device_list_error(void)
{
    return listing_error;
}

static struct ibv_device *find_device(const char *name, size_t length, bool refresh)
{
    for (struct ibv_device **device = sorted_devices(refresh); *device; device++) {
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
    if (!device)
        device = find_device(target, length, true);
    if (device)
        library_name(device, device->name);
    return device;
}

/* Only this much of it matters here. */
static const struct c_struct ports_layout =
    LAYOUT(struct ibv_device_attr, MEMBER(struct ibv_device_attr, phys_port_cnt, C_UNSIGNED));
static SIGNATURE(ibv_query_device, RETURNS_ERRNO,
                 PARAMETERS(ARG_POINTER(context),
                            ARG_OUT(device_attr, struct ibv_device_attr, ports_layout)));

int visit_ports(struct ibv_device *device, port_visitor *visit, void *data)
{
    struct port port = {.context = LIBRARY(ibv_open_device, device)};
    struct ibv_device_attr attr;

    if (!port.context)
        return errno ? errno : EIO;
    const int error = LIBRARY(ibv_query_device, port.context, &attr);
    for (unsigned int number = 1; !error && number <= attr.phys_port_cnt; number++) {
        port.number = number;
        port.error = LIBRARY(ibv_query_port, port.context, port.number, &port.attr);
        if (number == 1)
            snprintf(port.target, sizeof(port.target), "%s", device->name);
        else
            snprintf(port.target, sizeof(port.target), "%s:%u", device->name, port.number);
        visit(&port, data);
    }
    LIBRARY(ibv_close_device, port.context);
    return error;
}

struct selection {
    struct target_list *list;
    uint8_t port_num; /* 0 for every active one */
};

/* One that was named and is down, or cannot be queried, is listed so that its cases say so. */
static void select_port(const struct port *port, void *data)
{
    const struct selection *selection = data;

    if (selection->port_num ? port->number == selection->port_num
                            : port->error || port->attr.state == IBV_PORT_ACTIVE)
        target_list_add(selection->list, port->target, "verbs");
}

void list_targets(struct target_list *list, const char *selector, bool each_device)
{
    struct selection selection = {.list = list};

    (void)each_device;
    /* The same for a device that does not open: it must not vanish from the run. */
    if (selector) {
        struct ibv_device *device = target_device(selector, &selection.port_num);
        if (device && visit_ports(device, select_port, &selection) != 0)
            target_list_add(list, selector, "verbs");
    } else {
        for (struct ibv_device **device = sorted_devices(false); *device; device++) {
            if (visit_ports(*device, select_port, &selection) != 0)
                target_list_add(list, (*device)->name, "verbs");
        }
    }
    if (listing_error)
        target_list_fail(list, "ibv_get_device_list: %s", strerror(listing_error));
}
